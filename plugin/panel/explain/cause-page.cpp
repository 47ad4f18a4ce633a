// SPDX-License-Identifier: LGPL-2.1-only

#include "cause-page.hpp"

#include "plugin/panel/widgets/styling.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QLabel>
#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>

#include <algorithm>

namespace ksl {

namespace {

constexpr size_t mostMainCauses = 8, mostSmallCauses = 12;

QString htmlTable(const QString &rows)
{
	return QStringLiteral(
		       "<table style='margin:4px 0 6px 0' cellspacing=0 cellpadding=1>%1</table>")
		.arg(rows);
}

void follow(const std::vector<std::function<void()>> &actions, size_t index)
{
	if (index >= actions.size())
		return;
	const auto action = actions[index]; // a copy, since it may write the page anew
	action();
}

QString paragraph(const QString &html)
{
	return QStringLiteral("<p style='margin:4px 0 0 0; white-space:pre-wrap'>%1</p>").arg(html);
}

QString colouredRow(const QColor &color, const QString &figureHtml, const QString &duration,
		    const QString &labelHtml, const QString &countHtml = {})
{
	return QStringLiteral("<tr><td style='color:%1'>■</td>"
			      "<td align=right style='white-space:pre'> %2</td>"
			      "<td align=right style='white-space:pre'>  %3  </td>"
			      "<td>%4</td>"
			      "<td style='white-space:pre'>%5</td></tr>")
		.arg(color.name(), figureHtml, duration, labelHtml, countHtml);
}

QString causeRow(const SegmentBar::Segment &segment, const QString &labelHtml,
		 const QString &countHtml)
{
	return colouredRow(
		segment.color,
		QStringLiteral("<b>%1</b>").arg(percentText(segment.share).toHtmlEscaped()),
		segment.value, labelHtml, countHtml);
}

} // namespace

CausePage::CausePage(Controller *source, const QString &name, QWidget *parent)
	: QWidget(parent), controller(source), headline(plainLabel(this)), note(quietLabel(this)),
	  bar(new SegmentBar(this, SegmentBar::Legend::None)), lines(new QTextBrowser(this)),
	  footer(new QHBoxLayout)
{
	headline->setObjectName(name + QStringLiteral("-headline"));
	headline->setWordWrap(true);
	headline->setTextInteractionFlags(Qt::TextSelectableByMouse);
	embolden(headline);
	note->setObjectName(name + QStringLiteral("-note"));
	note->setWordWrap(true);
	for (QLabel *label : {headline, note})
		label->setMinimumWidth(1); // a long name must not widen the dock
	bar->setObjectName(name + QStringLiteral("-bar"));
	bar->setAccessibleName(tr("Causes"));
	lines->setObjectName(name + QStringLiteral("-lines"));
	lines->setOpenLinks(false);
	lines->setWordWrapMode(QTextOption::WordWrap); // or the table would squeeze its columns
	lines->setMinimumHeight(3 * fontMetrics().height());

	footer->addWidget(note, 1);
	copy = addButton(name + QStringLiteral("-copy"), tr("Copy as text"),
			 [this] { QGuiApplication::clipboard()->setText(copied); });
	auto *layout = new QVBoxLayout(this);
	layout->setContentsMargins(0, 4, 0, 0);
	layout->setSpacing(4);
	layout->addWidget(headline);
	layout->addWidget(bar);
	layout->addWidget(lines, 1);
	layout->addLayout(footer);

	connect(bar, &SegmentBar::segmentClicked, this,
		[this](int index) { follow(segmentActions, static_cast<size_t>(index)); });
	connect(lines, &QTextBrowser::anchorClicked, this,
		[this](const QUrl &url) { follow(links, url.path().toUInt()); });
}

QToolButton *CausePage::addButton(const QString &name, const QString &text, const Action &action)
{
	auto *button = new QToolButton(this);
	button->setObjectName(name);
	button->setText(text);
	connect(button, &QToolButton::clicked, this, action);
	footer->insertWidget(1, button);
	return button;
}

void CausePage::changeEvent(QEvent *event)
{
	if (event->type() == QEvent::PaletteChange && isVisible())
		write();
}

CausePage::Action CausePage::goingTo(const Place &place)
{
	return [this, place] { controller->showPlace(place); };
}

void CausePage::begin(const QString &headlineText, const QString &noteText,
		      const QString &textToCopy)
{
	headline->setText(headlineText);
	note->setText(noteText);
	copied = textToCopy;
	copy->setEnabled(!copied.isEmpty());
	bar->setSegments({});
	html.clear();
	links.clear();
	segmentActions.clear();
}

void CausePage::end()
{
	const int scrolled = lines->verticalScrollBar()->value();
	const bool same = lines->documentTitle() == headline->text();
	lines->setHtml(html);
	lines->setDocumentTitle(headline->text());
	lines->verticalScrollBar()->setValue(same ? scrolled : 0);
}

QString CausePage::linkTo(const QString &text, Action action)
{
	const bool dark = palette().color(QPalette::Base).lightness() < 128;
	links.push_back(std::move(action));
	return QStringLiteral("<a href='go:%1' style='color:%2; text-decoration:none'>%3</a>")
		.arg(QString::number(links.size() - 1), QColor(dark ? 0x8ab4f8 : 0x0b57d0).name(),
		     text.toHtmlEscaped());
}

QString CausePage::quiet(const QString &text) const
{
	return QStringLiteral("<span style='color:%1'>%2</span>")
		.arg(fadedText(palette(), 68).name(QColor::HexArgb), text.toHtmlEscaped());
}

size_t CausePage::Ranking::notable() const
{
	size_t found = std::min<size_t>(count, 1);
	while (found < std::min(count, mostMainCauses) && parts[found].share >= leastNotableShare)
		found++;
	return found;
}

bool CausePage::Ranking::readsAs(const Ranking &other) const
{
	return std::equal(parts, parts + count, other.parts, other.parts + other.count,
			  [](const ksl_part &a, const ksl_part &b) {
				  return a.duration == b.duration && qstrcmp(a.label, b.label) == 0;
			  });
}

SegmentBar::Segment CausePage::segmentOf(const ksl_part &part) const
{
	return {QString::fromUtf8(part.label), controller->units().duration(part.duration),
		part.share, colorOf(part)};
}

SegmentBar::Segment CausePage::restOf(const Ranking &ranking, size_t first) const
{
	double duration = 0, share = 0;
	for (size_t i = first; i < ranking.count; i++) {
		duration += static_cast<double>(ranking.parts[i].duration);
		share += ranking.parts[i].share;
	}
	return {countText(ranking.count - first, "smaller cause"),
		controller->units().duration(duration), share, QColor(0x999999)};
}

void CausePage::addParts(const Ranking &ranking, size_t first, size_t named, Rest rest)
{
	if (rest == Rest::Summed && named + 1 == ranking.count)
		named++; // its name takes no more room than its sum
	QString rows;
	for (size_t i = first; i < named; i++) {
		const ksl_part &part = ranking.parts[i];
		const SegmentBar::Segment segment = segmentOf(part);
		const QString often = ranking.ofSamples ? tr("  in %1 of %2")
								  .arg(countText(part.samples),
								       countText(ranking.ofSamples))
							: QString();
		rows += causeRow(segment, linkTo(segment.label, goingTo(placeOf(part))),
				 quiet(often));
	}
	if (rest == Rest::Summed && named < ranking.count) {
		const SegmentBar::Segment sum = restOf(ranking, named);
		rows += causeRow(sum, quiet(sum.label), {});
	}
	html += htmlTable(rows);
}

void CausePage::addMainCauses(const Ranking &causes)
{
	const size_t notable = causes.notable();
	std::vector<SegmentBar::Segment> segments;
	for (size_t i = 0; i < notable; i++) {
		segments.push_back(segmentOf(causes.parts[i]));
		segmentActions.push_back(goingTo(placeOf(causes.parts[i])));
	}
	if (notable < causes.count)
		segments.push_back(restOf(causes, notable));
	bar->setSegments(std::move(segments));
	if (notable > 0)
		addParts(causes, 0, notable, Rest::LeftOut);
}

void CausePage::addSmallCauses(const Ranking &causes)
{
	if (causes.notable() == causes.count)
		return;
	addHeading(tr("Smaller causes"));
	addParts(causes, causes.notable(),
		 std::min(causes.count, causes.notable() + mostSmallCauses), Rest::Summed);
}

void CausePage::addRanking(const QString &title, const Ranking &ranking)
{
	if (ranking.count == 0)
		return;
	addHeading(title);
	addParts(ranking, 0, ranking.notable(), Rest::Summed);
}

void CausePage::addSteps(const ksl_explanation &explanation, const std::vector<size_t> &places)
{
	const Units units = controller->units();
	QString rows;
	for (const size_t place : places) {
		const ksl_path_step &step = explanation.path[place];
		QString text = linkTo(QString::fromUtf8(step.label), goingTo(placeOf(step)));
		QStringList context;
		if (step.on.kind != KSL_ACTOR_UNKNOWN &&
		    (step.on.kind != step.actor.kind || step.on.pid != step.actor.pid))
			context.append(tr("%1 waits").arg(taskLabel(step.on.name, step.on.pid)));
		if (step.inside)
			context.append(tr("in %1").arg(QString::fromUtf8(step.inside)));
		if (!context.isEmpty())
			text += quiet(QStringLiteral(" · ") + context.join(QLatin1Char(' ')));
		rows += colouredRow(
			colorOf(explanation.causes[step.cause]),
			quiet(tr("+%1").arg(units.duration(step.start - explanation.sample.start))),
			units.duration(step.end - step.start), text);
	}
	html += htmlTable(rows);
}

void CausePage::addHeading(const QString &text)
{
	html += QStringLiteral("<p style='margin:8px 0 0 0'><b>%1</b></p>").arg(quiet(text));
}

void CausePage::addLine(const QString &text)
{
	html += paragraph(text.toHtmlEscaped());
}

void CausePage::addLink(const QString &before, const QString &text, const QString &after,
			Action action)
{
	html += paragraph(before.toHtmlEscaped() + linkTo(text, std::move(action)) +
			  after.toHtmlEscaped());
}

void CausePage::addFinding(const QString &text)
{
	html += QStringLiteral("<table width='100%' style='margin-top:2px' bgcolor='#30e69f00' "
			       "cellspacing=0 cellpadding=3><tr><td>%1</td></tr></table>")
			.arg(text.toHtmlEscaped());
}

void CausePage::addAside(const QString &text)
{
	html += paragraph(quiet(text));
}

void CausePage::addCode(const QString &text)
{
	html += QStringLiteral("<pre style='margin:0 0 0 16px'>%1</pre>").arg(text.toHtmlEscaped());
}

} // namespace ksl
