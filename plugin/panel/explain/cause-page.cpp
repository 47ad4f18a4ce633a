// SPDX-License-Identifier: LGPL-2.1-only

#include "cause-page.hpp"

#include "plugin/panel/widgets/segment-bar.hpp"
#include "plugin/panel/widgets/styling.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QEvent>
#include <QGuiApplication>
#include <QLabel>
#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>

namespace ksl {

namespace {

constexpr size_t mostCauses = 12;

QString paragraph(const QString &html)
{
	return QStringLiteral("<p style='margin:4px 0 0 0; white-space:pre-wrap'>%1</p>").arg(html);
}

QString causeRow(const SegmentBar::Segment &segment, const QString &labelHtml,
		 const QString &countHtml)
{
	return QStringLiteral("<tr><td style='color:%1'>■</td>"
			      "<td align=right style='white-space:pre'> <b>%2</b></td>"
			      "<td align=right style='white-space:pre'>  %3  </td>"
			      "<td>%4</td>"
			      "<td style='white-space:pre'>%5</td></tr>")
		.arg(segment.color.name(), percentText(segment.share).toHtmlEscaped(),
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
		[this](int index) { follow(static_cast<size_t>(index)); });
	connect(lines, &QTextBrowser::anchorClicked, this,
		[this](const QUrl &url) { follow(url.path().toUInt()); });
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

void CausePage::follow(size_t link)
{
	// A copy, since the action may write the page anew.
	if (const Action action = link < links.size() ? links[link] : Action())
		action();
}

void CausePage::goTo(const Place &place)
{
	controller->showPlace(place);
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

void CausePage::addCauses(const ksl_part *causes, size_t count, uint64_t ofSamples)
{
	const Units units = controller->units();
	const size_t listed = count > mostCauses + 1 ? mostCauses : count;
	std::vector<SegmentBar::Segment> segments;
	html += QStringLiteral("<table style='margin-bottom:6px' cellspacing=0 cellpadding=1>");
	for (size_t i = 0; i < listed; i++) {
		const ksl_part &cause = causes[i];
		const QString label = QString::fromUtf8(cause.label);
		const QString often =
			ofSamples ? tr("  in %1 of %2")
					    .arg(countText(cause.samples), countText(ofSamples))
				  : QString();
		segments.push_back(
			{label, units.duration(cause.duration), cause.share, colorOf(cause)});
		html += causeRow(segments.back(),
				 linkTo(label, [this, place = placeOf(cause)] { goTo(place); }),
				 quiet(often));
	}
	if (listed < count) {
		double duration = 0, share = 0;
		for (size_t i = listed; i < count; i++) {
			duration += static_cast<double>(causes[i].duration);
			share += causes[i].share;
		}
		const QString label = countText(count - listed, "smaller cause");
		segments.push_back({label, units.duration(duration), share, QColor(0x999999)});
		links.emplace_back();
		html += causeRow(segments.back(), quiet(label), {});
	}
	html += QStringLiteral("</table>");
	bar->setSegments(std::move(segments));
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
	html += paragraph(QStringLiteral("<b>%1</b>").arg(text.toHtmlEscaped()));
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
