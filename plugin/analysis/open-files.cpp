// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/analysis/open-files.hpp"

#include "launch/names.h"
#include "plugin/glue/glue.h"

namespace ksl {

LoadedFile *OpenFiles::fileOf(int id) const
{
	for (const auto &[top, file] : files_)
		if (file->has(id))
			return file.get();
	return nullptr;
}

void OpenFiles::open(kshark_data_stream *stream)
{
	const std::lock_guard lock(mutex_);
	std::unique_ptr<LoadedFile> &file = files_[ksl_stream_top(stream)];

	if (!file)
		file = std::make_unique<LoadedFile>(ksl_original_name(stream->file).text, pairs_);
	refusal_.clear();
	file->addStream(stream);
	while (streamById(firstAppended_))
		firstAppended_++;
}

void OpenFiles::refuse(const QString &why)
{
	const std::lock_guard lock(mutex_);
	refusal_ = QStringLiteral("Cannot open the trace. %1.").arg(why);
}

void OpenFiles::close(int id)
{
	const std::lock_guard lock(mutex_);

	for (auto file = files_.begin(); file != files_.end();) {
		if (file->second->has(id))
			file->second->removeStream(id);
		file = file->second->streamIds().empty() ? files_.erase(file) : std::next(file);
	}
	if (files_.empty())
		firstAppended_ = 0;
}

void OpenFiles::loadBegins(int id)
{
	const std::lock_guard lock(mutex_);
	if (LoadedFile *file = fileOf(id))
		file->loadBegins(id);
}

void OpenFiles::loadEnded(int id, ksl_event_span span)
{
	const std::lock_guard lock(mutex_);
	if (LoadedFile *file = fileOf(id))
		file->loadEnded(id, span);
}

void OpenFiles::adoptAppendedStreams()
{
	const std::lock_guard lock(mutex_);
	for (int id = firstAppended_; kshark_data_stream *stream = streamById(id); id++)
		ksl_glue_adopt(stream);
}

void OpenFiles::advance(Rows rows)
{
	const std::lock_guard lock(mutex_);
	for (const auto &[top, file] : files_)
		file->advance(rows);
}

bool OpenFiles::moveExcerpt(int id, TimeRange wanted)
{
	const std::lock_guard lock(mutex_);
	LoadedFile *file = fileOf(id);
	return file && file->moveExcerpt(wanted);
}

void OpenFiles::cancel()
{
	const std::lock_guard lock(mutex_);
	for (const auto &[top, file] : files_)
		file->cancel();
}

void OpenFiles::restart()
{
	const std::lock_guard lock(mutex_);
	for (const auto &[top, file] : files_)
		file->restart();
}

QStringList OpenFiles::pairs() const
{
	const std::lock_guard lock(mutex_);
	return pairs_;
}

void OpenFiles::setPairs(const QStringList &pairs)
{
	const std::lock_guard lock(mutex_);
	pairs_ = pairs;
	for (const auto &[top, file] : files_)
		file->setPairs(pairs);
}

OpenFiles::Status OpenFiles::status() const
{
	const std::lock_guard lock(mutex_);
	Status status;

	if (!refusal_.isEmpty())
		status.problems << refusal_;
	for (const auto &[top, file] : files_) {
		status.files << file->path();
		if (file->recording())
			status.loaded.push_back({file->recording(), file->streamIds()});
		if (const std::optional<Excerpt> excerpt = file->excerpt())
			status.excerpts.push_back(*excerpt);
		if (const std::optional<double> done = file->progress())
			status.progress = std::min(*done, status.progress.value_or(1));
		if (!file->problem().isEmpty())
			status.problems << file->problem();
	}
	return status;
}

int64_t OpenFiles::offset(int id) const
{
	const std::lock_guard lock(mutex_);
	const LoadedFile *file = fileOf(id);
	return file ? file->offset(id) : 0;
}

} // namespace ksl
