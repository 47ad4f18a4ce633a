// SPDX-License-Identifier: LGPL-2.1-only

// What makes the panel's widgets look alike.
#pragma once

#include <QColor>

class QLabel;
class QPalette;
class QTableView;
class QWidget;

namespace ksl {

// The text colour, thinned so that it suits any background.
QColor fadedText(const QPalette &palette, int percent);
// A label that never reads its text as markup.
QLabel *plainLabel(QWidget *parent, const char *objectName = "");
// The same in a quieter colour.
QLabel *quietLabel(QWidget *parent, const char *objectName = "");
void embolden(QWidget *widget, double scale = 1);
// Compact rows, of which one can be selected.
void styleAsList(QTableView *view);
// The width of the longest text among the first hundred rows.
int widestCell(const QTableView *view, int column);

} // namespace ksl
