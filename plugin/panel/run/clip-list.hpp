// SPDX-License-Identifier: LGPL-2.1-only

#pragma once

#include "run-follower.hpp"

#include <QTableWidget>

namespace ksl {

// A run's clips, the worst first. The one that KernelShark has is selected.
class ClipList : public QTableWidget {
public:
	ClipList(RunFollower *source, QWidget *parent);

protected:
	void keyPressEvent(QKeyEvent *event) override;

private:
	void showClips();
	void showLoaded();

	RunFollower *follower;
};

} // namespace ksl
