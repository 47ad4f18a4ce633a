// SPDX-License-Identifier: LGPL-2.1-only

#include "setup.hpp"

#include <QFileInfo>

#include <algorithm>

namespace ksl {

namespace {

using ParsedPair = std::unique_ptr<ksl_pair, decltype(&ksl_pair_free)>;

ParsedPair parsePair(const QString &text, ksl_error &error)
{
	return {ksl_pair_parse(text.toUtf8().constData(), &error), ksl_pair_free};
}

// Empty if the text is no pair.
QString nameOfPair(const QString &text, ksl_error &error)
{
	const ParsedPair pair = parsePair(text, error);
	return pair ? QString::fromUtf8(ksl_pair_get_parts(pair.get())->name) : QString();
}

// Adds the pair, or replaces the one of its name. Returns that name, or nothing after an error.
QString mergePair(QStringList &pairs, const QString &text, ksl_error &error)
{
	QString name = nameOfPair(text, error);
	if (name.isEmpty())
		return name;
	const auto same = std::find_if(pairs.begin(), pairs.end(), [&](const QString &other) {
		return nameOfPair(other, error) == name;
	});
	if (same == pairs.end())
		pairs.append(text);
	else
		*same = text;
	return name;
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
		const ParsedPair pair = parsePair(text, error);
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

Setup::Setup(Host *kernelShark, Memory &lasting) : host(kernelShark), memory(lasting) {}

void Setup::start()
{
	QStringList pairs = host->pairs(), problems;
	const auto take = [&](const QString &text) {
		ksl_error error{};
		QString name = mergePair(pairs, text, error);
		if (name.isEmpty())
			problems.append(tr("The pair \"%1\" is left out: %2")
						.arg(text, QString::fromUtf8(error.message)));
		return name;
	};

	recallThresholds();
	setBudgets({memory.recall("budgets").toStringList(), problems});
	for (const QString &text : memory.recall("pairs").toStringList())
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

	connect(host, &Host::pairsChanged, this, [this] { memory.keep("pairs", host->pairs()); });
	setPairs(pairs);
	emit thresholdsChanged();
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
	keepThresholds();
}

void Setup::setBudgets(const Budgets &budgets)
{
	currentBudgets = budgets;
	memory.keep("budgets", budgets.rules());
	emit budgetsChanged();
}

// Each is remembered as "wakeup=200000ns".
void Setup::keepThresholds()
{
	QStringList texts;
	for (auto each = thresholds.cbegin(); each != thresholds.cend(); ++each)
		texts.append(each.key() + QLatin1Char('=') + QString::number(each->value) +
			     QLatin1String(each->unit == KSL_UNIT_NS ? "ns" : "ticks"));
	memory.keep("thresholds", texts);
}

void Setup::recallThresholds()
{
	for (const QString &text : memory.recall("thresholds").toStringList()) {
		const QByteArray value = text.section(QLatin1Char('='), -1).toUtf8();
		Duration duration{};
		ksl_error error{};
		if (ksl_parse_duration(value.constData(), &duration.value, &duration.unit, &error))
			thresholds.insert(text.section(QLatin1Char('='), 0, -2), duration);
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
	ksl_error error{};
	for (size_t i = 0; const ksl_pair *pair = ksl_config_pair(config, i); i++)
		mergePair(pairs, QString::fromUtf8(ksl_pair_text(pair)), error);
	for (size_t i = 0; const ksl_threshold *each = ksl_config_threshold(config, i); i++)
		thresholds.insert(QString::fromUtf8(each->metric), {each->duration, each->unit});
	keepThresholds();
	setBudgets(currentBudgets.updatedFrom(config));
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
			   emit thresholdsChanged();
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
	for (const RecordingPtr &recording : host->recordings()) {
		if (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(recording->path)) {
			report(tr("%1 is a loaded trace").arg(path));
			return;
		}
	}
	worker.run([limits = currentBudgets, pairs = host->pairs(), chosen = thresholds,
		    path] { return writeConfig(pairs, chosen, limits, path); },
		   report);
}

} // namespace ksl
