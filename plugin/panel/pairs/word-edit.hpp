// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "suggestions.hpp"

#include <QLineEdit>

#include <functional>

class QStandardItemModel;

namespace ksl {

// A line that completes the word at its cursor, from any part of it. Its arrow and the Down key
// show all that is on offer.
class WordEdit : public QLineEdit {
	Q_OBJECT

public:
	using Offers = std::function<std::vector<Completion>()>;

	WordEdit(Offers offers, QWidget *parent);

signals:
	// By typing or by completion.
	void edited();

protected:
	void keyPressEvent(QKeyEvent *event) override;

private:
	std::pair<int, int> wordAtCursor() const;
	void offer(const QString &part);
	void follow();
	void take(const QString &word);

	Offers offers_;
	QStandardItemModel *model_;
	QCompleter *completer_;
};

} // namespace ksl
