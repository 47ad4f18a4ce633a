// SPDX-License-Identifier: LGPL-2.1-only

#include "setup.hpp"

#include "plugin/panel/pairs/pair-text.hpp"

#include <QFileInfo>

#include <algorithm>
#include <utility>

namespace ksl {

namespace {

// Adds the pair, or replaces the one of its name.
void mergePair(QStringList &pairs, const QString &text)
{
	const auto same = std::find_if(pairs.begin(), pairs.end(), [&](const QString &other) {
		return pairKey(other) == pairKey(text);
	});
	if (same == pairs.end())
		pairs.append(text);
	else
		*same = text;
}

// The metric of a saved threshold, such as "wakeup=200000ns".
QString metricOf(const QString &threshold)
{
	return threshold.section(QLatin1Char('='), 0, -2);
}

// Returns why it failed, or nothing.
QString writeConfig(const QStringList &pairs, const Setup::Thresholds &thresholds,
		    const Budgets &budgets, const QString &path)
{
	const std::shared_ptr<ksl_config> config = budgets.newConfig();
	if (!config)
		return QObject::tr("out of memory");
	ksl_error error{};
	for (const QString &text : pairs) {
		const PairPtr pair = parsePair(text, &error);
		if (!pair || !ksl_config_add_pair(config.get(), pair.get(), &error))
			return QString::fromUtf8(error.message);
	}
	for (auto each = thresholds.begin(); each != thresholds.end(); ++each) {
		const QByteArray metric = each.key().toUtf8();
		const ksl_threshold threshold{metric.constData(), each->value, each->unit};
		if (!ksl_config_set_threshold(config.get(), &threshold))
			return QObject::tr("out of memory");
	}
	return ksl_config_save(config.get(), QFile::encodeName(path).constData(), &error)
		       ? QString()
		       : QString::fromUtf8(error.message);
}

} // namespace

Setup::Setup(Host *kernelShark, SavedState &state) : host(kernelShark), savedState(state) {}

void Setup::start()
{
	QStringList pairs = host->pairs(), problems;
	const auto take = [&](const QString &text) {
		ksl_error error{};
		if (parsePair(text, &error))
			mergePair(pairs, text);
		else
			problems.append(tr("The pair \"%1\" is left out: %2")
						.arg(text, QString::fromUtf8(error.message)));
		return pairName(text);
	};

	restoreThresholds();
	currentBudgets = {savedState.value("budgets").toStringList(), problems};
	for (const QString &text : savedState.value("pairs").toStringList())
		take(text);
	if (const QString given = qEnvironmentVariable("KSLATENCY_CONFIG"); !given.isEmpty()) {
		const File file = read(given);
		if (file.config)
			adopt(file, pairs);
		else
			problems.append(file.error);
	}
	QString requested;
	for (const QString &line :
	     qEnvironmentVariable("KSLATENCY_PAIRS").split(QLatin1Char('\n'))) {
		const QString name = line.trimmed().isEmpty() ? QString() : take(line.trimmed());
		if (requested.isEmpty())
			requested = name;
	}

	setPairs(pairs);
	unchanged = texts();
	connect(host, &Host::pairsChanged, this, &Setup::rememberChanges);
	emit thresholdsChanged();
	emit budgetsChanged();
	emit statusChanged(problems.join(QLatin1Char('\n')), true);
	if (!requested.isEmpty())
		emit pairRequested(requested);
}

void Setup::setPairs(const QStringList &pairs)
{
	if (pairs != host->pairs())
		host->setPairs(pairs);
}

std::optional<int64_t> Setup::threshold(const QString &metric, ksl_unit unit) const
{
	const auto found = thresholds.constFind(metric);
	if (found == thresholds.cend() || found->unit != unit)
		return {};
	return found->value;
}

void Setup::setThreshold(const QString &metric, std::optional<Duration> duration)
{
	if (duration)
		thresholds.insert(metric, *duration);
	else
		thresholds.remove(metric);
	rememberChanges();
}

void Setup::setBudgets(const Budgets &budgets)
{
	currentBudgets = budgets;
	rememberChanges();
	emit budgetsChanged();
}

Setup::Texts Setup::texts() const
{
	Texts all{host->pairs(), {}, currentBudgets.rules()};
	for (auto each = thresholds.cbegin(); each != thresholds.cend(); ++each)
		all.thresholds.append(each.key() + QLatin1Char('=') + QString::number(each->value) +
				      QLatin1String(each->unit == KSL_UNIT_NS ? "ns" : "ticks"));
	return all;
}

// Saves only what changed. Saving everything would also store what the command line gave for this
// run, and undo what another window saved.
void Setup::rememberChanges()
{
	const Texts before = std::exchange(unchanged, texts());
	SavedState::amend("pairs", before.pairs, unchanged.pairs, pairKey);
	SavedState::amend("thresholds", before.thresholds, unchanged.thresholds, metricOf);
	SavedState::amend("budgets", before.budgets, unchanged.budgets,
			  [](const QString &rule) { return rule; });
}

void Setup::restoreThresholds()
{
	for (const QString &text : savedState.value("thresholds").toStringList()) {
		const QByteArray value = text.section(QLatin1Char('='), -1).toUtf8();
		Duration duration{};
		ksl_error error{};
		if (ksl_parse_duration(value.constData(), &duration.value, &duration.unit, &error))
			thresholds.insert(metricOf(text), duration);
	}
}

Setup::File Setup::read(const QString &path)
{
	ksl_error error{};
	ksl_config *config = ksl_config_load(QFile::encodeName(path).constData(), &error);
	if (!config)
		return {path,
			{},
			tr("Nothing was loaded: %1").arg(QString::fromUtf8(error.message))};
	return {path, {config, ksl_config_free}, {}};
}

void Setup::adopt(const File &file, QStringList &pairs)
{
	const ksl_config *config = file.config.get();
	for (size_t i = 0; const ksl_pair *pair = ksl_config_pair(config, i); i++)
		mergePair(pairs, QString::fromUtf8(ksl_pair_text(pair)));
	for (size_t i = 0; const ksl_threshold *each = ksl_config_threshold(config, i); i++)
		thresholds.insert(QString::fromUtf8(each->metric), {each->duration, each->unit});
	currentBudgets = currentBudgets.updatedFrom(config);
	configPath = QFileInfo(file.path).absoluteFilePath();
}

void Setup::load(const QString &path)
{
	worker.run([path] { return read(path); },
		   [this](const File &file) {
			   if (!file.config) {
				   emit statusChanged(file.error, true);
				   return;
			   }
			   QStringList pairs = host->pairs();
			   adopt(file, pairs);
			   setPairs(pairs);
			   rememberChanges();
			   emit thresholdsChanged();
			   emit budgetsChanged();
			   emit statusChanged(tr("Loaded %1").arg(file.path), false);
		   });
}

void Setup::save(const QString &path)
{
	const auto report = [this, path](const QString &error) {
		if (error.isEmpty()) {
			configPath = path;
			emit statusChanged(tr("Saved to %1").arg(path), false);
		} else {
			emit statusChanged(tr("Nothing was saved: %1").arg(error), true);
		}
	};
	for (const QString &trace : host->files()) {
		if (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(trace)) {
			report(tr("%1 is a loaded trace").arg(path));
			return;
		}
	}
	worker.run([limits = currentBudgets, pairs = host->pairs(), chosen = thresholds,
		    path] { return writeConfig(pairs, chosen, limits, path); },
		   report);
}

} // namespace ksl
