// SPDX-License-Identifier: LGPL-2.1-only
#pragma once

#include "suggestions.hpp"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace ksl {

// One pair, in pieces and as text. Editing either rewrites the other.
class PairForm : public QWidget {
	Q_OBJECT

public:
	explicit PairForm(QWidget *parent);

	void setRecording(RecordingPtr recording);
	// `text` is empty for a new pair. The names of `others` are taken.
	void edit(const QString &text, const QStringList &others);
	QString text() const;
	bool isValid() const { return valid_; }

signals:
	void changed();

private:
	void addPieces(QGridLayout *grid);
	void addTexts(QGridLayout *grid);
	QLineEdit *addPiece(PairPiece piece, const char *name, const QString &placeholder);
	std::vector<Completion> offersFor(PairPiece wanted) const;
	QString piece(PairPiece piece) const;
	PairFormValues values() const;
	void propose(PairPiece target, const QString &value);
	void takePiece(PairPiece edited);
	void rewriteText();
	void takeText();
	QString nextStep() const;
	void showMistake(const std::optional<PairMistake> &mistake);
	void check();

	PairSuggestions suggestions_;
	QStringList others_;
	std::array<QLineEdit *, PairPieces> edits_{};
	std::array<QString, PairPieces> proposed_; // the user's own words are never replaced
	QLabel *startTally_, *endTally_, *place_, *message_;
	QComboBox *mode_;
	QLineEdit *text_, *option_;
	QPushButton *copy_;
	bool valid_ = false;
};

} // namespace ksl
