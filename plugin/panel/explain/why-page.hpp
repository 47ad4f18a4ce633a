// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "cause-page.hpp"

#include <QTimer>

#include <set>

namespace ksl {

// The explanation of the controller's chosen sample.
class WhyPage : public CausePage {
public:
	WhyPage(Controller *source, QWidget *parent);

protected:
	void write() override;
	void keyPressEvent(QKeyEvent *event) override;

private:
	void explain();
	void take(const Answer<ksl_explanation> &found, const std::vector<size_t> &longest);
	QString noteOn(const ksl_sample &sample) const;
	void writeInvitation();
	void writePath(const ksl_explanation &explanation);
	void writePageOfSteps(const ksl_explanation &explanation, size_t first);
	Action listingStepsFrom(std::optional<size_t> first);
	void writeMovements(const ksl_explanation &explanation);
	void writeStacks(const ksl_explanation &explanation);

	QToolButton *back;
	Answer<ksl_explanation> answer;
	std::vector<size_t> mainSteps;
	std::optional<size_t> firstListedStep; // set while all steps are listed
	std::set<size_t> openStacks;
	QTimer patience; // runs out when an explanation is slow to come
};

} // namespace ksl
