// SPDX-License-Identifier: LGPL-2.1-only
#include "pairs-dialog.hpp"

#include "pair-form.hpp"
#include "plugin/panel/model/text.hpp"
#include "plugin/panel/widgets/styling.hpp"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

namespace ksl {

PairsDialog::PairsDialog(Host *host, RecordingPtr recording, QWidget *parent)
	: QDialog(parent), host_(host), recording_(std::move(recording)),
	  offersTitle_(plainLabel(this, "pair-offers-title")), offers_(new QListWidget(this)),
	  list_(new QListWidget(this)), new_(addButton("pair-new", tr("&New"))),
	  remove_(addButton("pair-remove", tr("&Remove"))), form_(new PairForm(this)),
	  note_(plainLabel(this, "pair-note")), apply_(addButton("pair-apply", {})),
	  close_(addButton("pair-close", tr("&Close")))
{
	setObjectName(QStringLiteral("pairs-dialog"));
	setWindowTitle(tr("Pairs of Events"));
	list_->setObjectName(QStringLiteral("pair-list"));
	offers_->setObjectName(QStringLiteral("pair-offers"));
	offersTitle_->setText(tr("This trace offers:"));
	arrange();

	connect(offers_, &QListWidget::itemSelectionChanged, this, [this] {
		if (const QListWidgetItem *item = offers_->selectedItems().value(0))
			editOffer(item->data(Qt::UserRole).toString());
	});
	connect(list_, &QListWidget::itemSelectionChanged, this, [this] {
		if (const QListWidgetItem *item = list_->selectedItems().value(0))
			edit(host_->pairs().value(list_->row(item)));
	});
	connect(new_, &QPushButton::clicked, this, [this] {
		edit({});
		form_->setFocus();
	});
	connect(remove_, &QPushButton::clicked, this, &PairsDialog::remove);
	connect(apply_, &QPushButton::clicked, this, &PairsDialog::apply);
	connect(close_, &QPushButton::clicked, this, &QDialog::reject);
	connect(form_, &PairForm::changed, this, &PairsDialog::showResults);
	connect(host, &Host::pairsChanged, this, &PairsDialog::listPairs);
	connect(host, &Host::recordingsChanged, this, &PairsDialog::followRecordings);
	connect(host, &Host::progressChanged, this, [this](double done) {
		if (std::exchange(measuring_, done >= 0) != (done >= 0))
			showResults();
	});

	form_->setRecording(recording_);
	listPairs();
	form_->setFocus();
}

QPushButton *PairsDialog::addButton(const char *name, const QString &text)
{
	auto *button = new QPushButton(text, this);
	button->setObjectName(QLatin1String(name));
	button->setAutoDefault(false);
	return button;
}

void PairsDialog::arrange()
{
	const int line = fontMetrics().height();
	auto *grid = new QGridLayout(this);
	auto *lists = new QVBoxLayout;
	auto *buttons = new QDialogButtonBox(this);

	buttons->addButton(apply_, QDialogButtonBox::AcceptRole);
	buttons->addButton(close_, QDialogButtonBox::RejectRole);
	apply_->setDefault(true);
	note_->setWordWrap(true);
	for (QListWidget *list : {offers_, list_}) {
		list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
		list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
		list->setSpacing(2);
	}
	lists->addWidget(offersTitle_);
	lists->addWidget(offers_, 3);
	lists->addWidget(new QLabel(tr("Your pairs:"), this));
	lists->addWidget(list_, 2);

	grid->addLayout(lists, 0, 0, 1, 2);
	grid->setRowStretch(0, 1);
	grid->addWidget(new_, 1, 0, Qt::AlignBottom);
	grid->addWidget(remove_, 1, 1, Qt::AlignBottom);
	grid->setColumnMinimumWidth(2, line / 2);
	grid->addWidget(form_, 0, 3, 1, 2);
	grid->addWidget(note_, 1, 3);
	grid->addWidget(buttons, 1, 4, Qt::AlignBottom);
	grid->setColumnStretch(3, 1);
	resize(58 * line, sizeHint().height());
}

// Each new analysis of a file is a new recording.
void PairsDialog::followRecordings()
{
	const std::vector<RecordingPtr> all = host_->recordings();
	const auto same = std::find_if(all.begin(), all.end(), [this](const RecordingPtr &other) {
		return recording_ && other->path == recording_->path;
	});

	if (same != all.end())
		recording_ = *same;
	else
		recording_ = all.empty() ? nullptr : all.front();
	form_->setRecording(recording_);
	listOffers();
}

void PairsDialog::listOffers()
{
	const QSignalBlocker quiet(offers_);
	QStringList taken;

	for (const QString &pair : host_->pairs())
		taken << pairKey(pair);
	offers_->clear();
	for (const PairOffer &offer : PairSuggestions(recording_).offers()) {
		if (taken.contains(pairKey(offer.pair)))
			continue;
		offers_->addItem(pairName(offer.pair) + QLatin1Char('\n') + offer.summary);
		QListWidgetItem *item = offers_->item(offers_->count() - 1);
		item->setData(Qt::UserRole, offer.pair);
		item->setToolTip(plainTooltip(offer.pair));
	}
	offersTitle_->setVisible(offers_->count() > 0);
	offers_->setVisible(offers_->count() > 0);
}

void PairsDialog::listPairs()
{
	const QStringList pairs = host_->pairs();
	{
		const QSignalBlocker quiet(list_);
		list_->clear();
		list_->addItems(pairs);
	}
	listOffers();
	edit(pairs.contains(edited_) ? edited_ : QString());
}

const ksl_series *PairsDialog::seriesOf(const QString &pair) const
{
	if (!recording_ || measuring_ || pair.isEmpty())
		return nullptr;
	return ksl_analysis_find_series(recording_->analysis.get(),
					pairName(pair).toUtf8().constData(), nullptr);
}

void PairsDialog::showResults()
{
	const QStringList pairs = host_->pairs();
	for (int row = 0; row < list_->count(); row++) {
		const QString pair = pairs.value(row);
		QString result = measuring_ ? tr("measuring") : tr("not measured");
		if (const ksl_series *series = seriesOf(pair))
			result = countText(ksl_series_count(series), "sample");
		list_->item(row)->setText(pairName(pair) + QLatin1Char('\n') + result);
		list_->item(row)->setToolTip(plainTooltip(pair));
	}

	const bool untouched = form_->text() == edited_.trimmed();
	const ksl_series *series = untouched && form_->isValid() ? seriesOf(edited_) : nullptr;
	note_->setText(series ? capitalised(QString::fromUtf8(ksl_series_note(series)))
			      : QString());
	apply_->setText(edited_.isEmpty() ? tr("&Add") : tr("&Apply"));
	apply_->setEnabled(form_->isValid() && !untouched);
	remove_->setEnabled(!edited_.isEmpty());
}

void PairsDialog::edit(const QString &pair)
{
	const QSignalBlocker quiet(list_);
	QStringList others = host_->pairs();

	edited_ = pair;
	offers_->clearSelection();
	list_->clearSelection();
	list_->setCurrentRow(static_cast<int>(others.indexOf(pair)), QItemSelectionModel::Select);
	others.removeOne(pair);
	form_->edit(pair, others);
}

void PairsDialog::editOffer(const QString &pair)
{
	edited_.clear();
	list_->clearSelection();
	form_->edit(pair, host_->pairs());
}

void PairsDialog::apply()
{
	QStringList pairs = host_->pairs();
	const QString pair = form_->text();

	if (edited_.isEmpty())
		pairs << pair;
	else
		pairs.replace(pairs.indexOf(edited_), pair);
	edited_ = pair;
	host_->setPairs(pairs);
	emit pairChosen(pairName(pair));
}

void PairsDialog::remove()
{
	QStringList pairs = host_->pairs();
	const QString pair = edited_;

	pairs.removeOne(pair);
	host_->setPairs(pairs);
	form_->edit(pair, pairs); // so that Add undoes it
}

} // namespace ksl
