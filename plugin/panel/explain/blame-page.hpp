// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "cause-page.hpp"

namespace ksl {

// The causes of the slow samples of the controller's focus. It works only while it is visible.
class BlamePage : public CausePage {
public:
	BlamePage(Controller *source, QWidget *parent);

protected:
	void write() override;
	void showEvent(QShowEvent *event) override;

private:
	void refresh();

	DetailsPtr askedDetails;
	std::optional<int64_t> askedThreshold;
	Answer<ksl_blame> answer;
};

} // namespace ksl
