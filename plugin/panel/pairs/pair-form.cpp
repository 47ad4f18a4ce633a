// SPDX-License-Identifier: LGPL-2.1-only
#include "pair-form.hpp"

#include "plugin/panel/widgets/styling.hpp"
#include "word-edit.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QRegularExpression>

namespace ksl {

namespace {

constexpr int contextCharacters = 36;
const QLatin1String mistakeStyle("background: #ffd9d4; color: #8c1407");

QLabel *addCaption(QGridLayout *grid, int row, const QString &caption, QWidget *buddy)
{
	auto *label = new QLabel(caption, grid->parentWidget());
	label->setBuddy(buddy);
	grid->addWidget(label, row, 0);
	return label;
}

QLabel *addHeading(QGridLayout *grid, int column, const QString &heading, const char *tallyName)
{
	QLabel *title = plainLabel(grid->parentWidget());
	QLabel *tally = quietLabel(grid->parentWidget(), tallyName);
	auto *row = new QHBoxLayout;

	title->setText(heading);
	embolden(title);
	row->addWidget(title);
	row->addWidget(tally, 1);
	grid->addLayout(row, 0, column);
	return tally;
}

// Markup for the text around a position, with the word there set off.
QString pointAt(const QString &text, int position)
{
	const QString rest = text.mid(position) + QLatin1Char(' ');
	const QString word = QRegularExpression(QStringLiteral("^(\\w+|.)")).match(rest).captured();
	const QString ellipsis(QChar(0x2026));
	QString before = text.left(position), after = rest.mid(word.size());

	if (before.size() > contextCharacters)
		before = ellipsis + before.right(contextCharacters);
	if (after.size() > contextCharacters)
		after = after.left(contextCharacters) + ellipsis;
	return QStringLiteral("<p style='white-space:pre'>%1<u style='%2'><b>%3</b></u>%4</p>")
		.arg(before.toHtmlEscaped(), mistakeStyle, word.toHtmlEscaped(),
		     after.toHtmlEscaped());
}

} // namespace

PairForm::PairForm(QWidget *parent) : QWidget(parent)
{
	auto *grid = new QGridLayout(this);
	grid->setContentsMargins({});
	grid->setColumnStretch(1, 1);
	grid->setColumnStretch(2, 1);
	addPieces(grid);
	addTexts(grid);
	setFocusProxy(edits_[StartEvent]);
}

QLineEdit *PairForm::addPiece(PairPiece piece, const char *name, const QString &placeholder)
{
	const auto take = [this, piece] { takePiece(piece); };

	if (piece == PairName) {
		edits_[piece] = new QLineEdit(this);
		connect(edits_[piece], &QLineEdit::textEdited, this, take);
	} else {
		auto *words = new WordEdit([this, piece] { return offersFor(piece); }, this);
		connect(words, &WordEdit::edited, this, take);
		edits_[piece] = words;
	}
	edits_[piece]->setObjectName(QLatin1String(name));
	edits_[piece]->setPlaceholderText(placeholder);
	return edits_[piece];
}

void PairForm::addPieces(QGridLayout *grid)
{
	const QString event = tr("any part of its name");
	const QString filter = tr("optional, such as: rwbs ~ \"R*\"");

	startTally_ = addHeading(grid, 1, tr("Start"), "pair-start-tally");
	endTally_ = addHeading(grid, 2, tr("End"), "pair-end-tally");
	grid->addWidget(addPiece(StartEvent, "pair-start", event), 1, 1);
	grid->addWidget(addPiece(EndEvent, "pair-end", event), 1, 2);
	grid->addWidget(
		addPiece(StartKeys, "pair-start-keys", tr("fields that tie a start to its end")), 2,
		1);
	grid->addWidget(
		addPiece(EndKeys, "pair-end-keys", tr("their counterparts, in the same order")), 2,
		2);
	grid->addWidget(addPiece(StartFilter, "pair-start-filter", filter), 3, 1);
	grid->addWidget(addPiece(EndFilter, "pair-end-filter", tr("optional")), 3, 2);
	grid->addWidget(addPiece(PairName, "pair-name", tr("of the new metric")), 4, 1);
	grid->addWidget(addPiece(RowField, "pair-by", tr("the start's task, or choose a field")), 5,
			1);

	mode_ = new QComboBox(this);
	mode_->setObjectName(QStringLiteral("pair-mode"));
	mode_->addItems({tr("replaces the open one: measure from the latest"),
			 tr("is ignored: measure from the first"),
			 tr("is nested: each end closes the latest open start")});
	grid->addWidget(mode_, 6, 1, 1, 2, Qt::AlignLeft);
	connect(mode_, qOverload<int>(&QComboBox::activated), this, &PairForm::rewriteText);

	addCaption(grid, 1, tr("&Event"), edits_[StartEvent]);
	addCaption(grid, 2, tr("&Keys"), edits_[StartKeys]);
	addCaption(grid, 3, tr("Only i&f"), edits_[StartFilter]);
	addCaption(grid, 4, tr("Na&me"), edits_[PairName]);
	addCaption(grid, 5, tr("Rows &by"), edits_[RowField]);
	addCaption(grid, 6, tr("A second &start"), mode_);
}

void PairForm::addTexts(QGridLayout *grid)
{
	text_ = new QLineEdit(this);
	text_->setObjectName(QStringLiteral("pair-text"));
	text_->setPlaceholderText(tr(
		"NAME: START(KEY, ...) [if FILTER] -> END(KEY, ...) [if FILTER] [by FIELD] [first|nested]"));
	connect(text_, &QLineEdit::textEdited, this, &PairForm::takeText);

	option_ = new QLineEdit(this);
	option_->setObjectName(QStringLiteral("pair-option"));
	option_->setReadOnly(true);
	option_->setFrame(false);
	option_->setStyleSheet(QStringLiteral("QLineEdit { background: transparent }"));
	copy_ = new QPushButton(tr("C&opy"), this);
	copy_->setObjectName(QStringLiteral("pair-copy"));
	copy_->setAutoDefault(false);
	connect(copy_, &QPushButton::clicked, this,
		[this] { QApplication::clipboard()->setText(option_->text()); });
	auto *command = new QHBoxLayout;
	command->addWidget(option_);
	command->addWidget(copy_);

	place_ = plainLabel(this, "pair-place");
	place_->setTextFormat(Qt::RichText);
	place_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
	message_ = plainLabel(this, "pair-message");
	message_->setWordWrap(true);
	message_->setAlignment(Qt::AlignTop);
	message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
	auto *verdict = new QVBoxLayout;
	verdict->addWidget(place_);
	verdict->addWidget(message_, 1);

	grid->setRowMinimumHeight(7, fontMetrics().height() / 2);
	addCaption(grid, 8, tr("&Text"), text_);
	grid->addWidget(text_, 8, 1, 1, 2);
	addCaption(grid, 9, tr("Command line"), option_);
	grid->addLayout(command, 9, 1, 1, 2);
	grid->addLayout(verdict, 10, 1, 1, 2);
	grid->setRowMinimumHeight(10, 7 * fontMetrics().height() / 2);
	grid->setRowStretch(10, 1);
}

void PairForm::setRecording(RecordingPtr recording)
{
	suggestions_ = PairSuggestions(std::move(recording));
	check();
}

void PairForm::edit(const QString &text, const QStringList &others)
{
	others_ = others;
	text_->setText(text);
	text_->setCursorPosition(0);
	takeText();
}

QString PairForm::text() const
{
	return text_->text().trimmed();
}

QString PairForm::piece(PairPiece piece) const
{
	return edits_[piece]->text().trimmed();
}

PairFormValues PairForm::values() const
{
	PairFormValues values;
	for (size_t i = 0; i < PairPieces; i++)
		values.pieces[i] = piece(static_cast<PairPiece>(i));
	values.mode = static_cast<ksl_pair_mode>(mode_->currentIndex());
	return values;
}

std::vector<Completion> PairForm::offersFor(PairPiece wanted) const
{
	if (wanted == StartEvent || wanted == EndEvent)
		return suggestions_.events();
	if (wanted == RowField)
		return suggestions_.fields({piece(StartEvent), piece(EndEvent)});
	return suggestions_.fields({piece(wanted < EndEvent ? StartEvent : EndEvent)});
}

void PairForm::propose(PairPiece target, const QString &value)
{
	if (!piece(target).isEmpty() && piece(target) != proposed_[target])
		return;
	edits_[target]->setText(value);
	proposed_[target] = value;
}

void PairForm::takePiece(PairPiece edited)
{
	proposed_[edited].clear();
	if (edited == StartEvent) {
		propose(EndEvent, suggestions_.likelyEnd(piece(StartEvent)));
		propose(PairName, suggestions_.likelyName(piece(StartEvent), others_));
	}
	if (edited == StartEvent || edited == EndEvent)
		propose(StartKeys, suggestions_.likelyKeys(piece(StartEvent), piece(EndEvent)));
	if (edited == StartEvent || edited == EndEvent || edited == StartKeys)
		propose(EndKeys, piece(StartKeys));
	rewriteText();
}

void PairForm::rewriteText()
{
	text_->setText(values().text());
	text_->setCursorPosition(0);
	check();
}

void PairForm::takeText()
{
	if (const auto parsed = text().isEmpty() ? PairFormValues() : PairFormValues::of(text())) {
		for (size_t i = 0; i < PairPieces; i++)
			edits_[i]->setText(parsed->pieces[i]);
		mode_->setCurrentIndex(parsed->mode);
		proposed_ = {};
	}
	check();
}

// A hint on what to fill in next, or empty if the form is complete.
QString PairForm::nextStep() const
{
	if (!text().isEmpty() && text() != values().text().trimmed())
		return {};
	if (piece(StartEvent).isEmpty())
		return tr("A pair measures the time from one event to another. Choose its start.");
	if (piece(EndEvent).isEmpty())
		return tr("Choose the end. The same event on both sides measures its period.");
	return piece(PairName).isEmpty() ? tr("Give the pair a name.") : QString();
}

void PairForm::showMistake(const std::optional<PairMistake> &mistake)
{
	const bool placed = mistake && mistake->position >= 0;
	const QLineEdit *wrongField = nullptr;

	if (placed)
		wrongField = text() == values().text() ? edits_[values().pieceAt(mistake->position)]
						       : text_;
	const auto mark = [&](QLineEdit *edit) {
		edit->setStyleSheet(edit == wrongField
					    ? QStringLiteral("QLineEdit { %1 }").arg(mistakeStyle)
					    : QString());
	};
	std::for_each(edits_.begin(), edits_.end(), mark);
	mark(text_);
	place_->setVisible(placed);
	place_->setText(placed ? pointAt(text(), mistake->position) : QString());
	message_->setText(mistake ? mistake->message : nextStep());
}

void PairForm::check()
{
	const bool filled = nextStep().isEmpty();
	const auto mistake =
		filled ? findMistake(text(), others_, suggestions_.recording()) : std::nullopt;

	valid_ = filled && !mistake;
	showMistake(mistake);
	startTally_->setText(suggestions_.countLabel(piece(StartEvent)));
	endTally_->setText(suggestions_.countLabel(piece(EndEvent)));
	option_->setText(valid_ ? pairOption(text()) : QString());
	option_->setCursorPosition(0);
	copy_->setEnabled(valid_);
	emit changed();
}

} // namespace ksl
