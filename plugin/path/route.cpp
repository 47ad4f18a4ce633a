// SPDX-License-Identifier: LGPL-2.1-only
#include "plugin/path/route.hpp"

#include <algorithm>

namespace ksl {

namespace {

using Role = Stretch::Role;
using Tracks = std::map<GraphKey, Track>;

// A sample without a task, such as an interrupt, has its steps on its own graph.
std::optional<GraphKey> pathGraph(const ksl_path_step &step, const ksl_sample &sample)
{
	return step.on.pid > 0 ? GraphKey{true, step.on.pid} : graphOf(sample.pid, sample.cpu);
}

// Any task that held the CPU. Interrupts are too many to show twice, unless they are the cause.
std::optional<GraphKey> holderGraph(const ksl_path_step &step)
{
	if (step.kind != KSL_PART_HELD)
		return std::nullopt;
	if (step.actor.kind == KSL_ACTOR_TASK)
		return graphOf(step.actor.pid, KSL_NO_CPU);
	const bool isInterrupt =
		step.actor.kind == KSL_ACTOR_IRQ || step.actor.kind == KSL_ACTOR_SOFTIRQ;
	return isInterrupt && step.cause == 0 ? graphOf(KSL_NO_PID, step.cpu) : std::nullopt;
}

// Fills the tracks from the last step to the first: only its wake tells who a sleeper waited for.
class TrackBuilder {
public:
	TrackBuilder(const ksl_sample &sample, Tracks &tracks) : sample_(sample), tracks_(tracks) {}

	void addEarlier(const ksl_path_step &step)
	{
		const std::optional<GraphKey> graph = pathGraph(step, sample_);
		if (later_)
			addLinks(step, *later_);
		if (graph)
			addStretch(*graph, {step.start, step.end, &step, Role::OnPath});
		if (const std::optional<GraphKey> holder = holderGraph(step))
			addStretch(*holder, {step.start, step.end, &step, Role::Holding});
		later_ = &step;
	}

	void finish()
	{
		closeSleeps(0, sample_.start);
		for (auto &[graph, track] : tracks_) {
			std::reverse(track.stretches.begin(), track.stretches.end());
			std::reverse(track.wakes.begin(), track.wakes.end());
			std::reverse(track.sleeps.begin(), track.sleeps.end());
		}
	}

private:
	struct Sleeper {
		GraphKey graph;
		unsigned int depth;
		const ksl_path_step *waker;
	};

	void addStretch(GraphKey graph, Stretch stretch)
	{
		std::vector<Stretch> &stretches = tracks_[graph].stretches;
		if (!stretches.empty())
			stretch.end = std::min(stretch.end, stretches.back().start);
		if (stretch.start < stretch.end)
			stretches.push_back(stretch);
	}

	void closeSleeps(unsigned int fromDepth, int64_t start)
	{
		for (; !sleepers_.empty() && sleepers_.back().depth >= fromDepth;
		     sleepers_.pop_back()) {
			const Sleeper &sleeper = sleepers_.back();
			addStretch(sleeper.graph,
				   {start, sleeper.waker->end, sleeper.waker, Role::Waiting});
		}
	}

	void addLinks(const ksl_path_step &step, const ksl_path_step &next)
	{
		const std::optional<GraphKey> from = pathGraph(step, sample_);
		const std::optional<GraphKey> to = pathGraph(next, sample_);

		closeSleeps(step.depth, step.end);
		if (!from || !to)
			return;
		if (*from == *to) {
			if (step.kind == KSL_PART_AWAITED || step.kind == KSL_PART_OWN_TIMER)
				tracks_[*to].wakes.push_back({step.end, std::nullopt});
		} else if (step.depth < next.depth) {
			tracks_[*to].sleeps.push_back({step.end, from});
		} else {
			tracks_[*to].wakes.push_back({step.end, from});
			if (step.depth > next.depth)
				sleepers_.push_back({*to, next.depth, &step});
		}
	}

	const ksl_sample &sample_;
	Tracks &tracks_;
	const ksl_path_step *later_ = nullptr;
	std::vector<Sleeper> sleepers_; // asleep at the step in hand; the deepest is last
};

// The graphs that have such stretches, by their time, the longest first.
template <typename Counts>
std::vector<GraphKey> rankGraphs(const Tracks &tracks, size_t most, Counts counts)
{
	std::vector<std::pair<int64_t, GraphKey>> times;
	for (const auto &[graph, track] : tracks) {
		int64_t time = 0;
		for (const Stretch &stretch : track.stretches)
			time += counts(stretch) ? stretch.end - stretch.start : 0;
		if (time > 0)
			times.emplace_back(-time, graph);
	}
	std::sort(times.begin(), times.end());

	std::vector<GraphKey> ranked;
	for (size_t i = 0; i < std::min(most, times.size()); i++)
		ranked.push_back(times[i].second);
	return ranked;
}

// Whether it shows the main cause at work, on the graph that is nearest to that.
bool showsMainCause(const Stretch &stretch)
{
	const Role role = holderGraph(*stretch.step) ? Role::Holding : Role::OnPath;
	return stretch.step->cause == 0 && stretch.role == role;
}

} // namespace

std::optional<GraphKey> graphOf(int pid, int cpu)
{
	if (pid > 0)
		return GraphKey{true, pid};
	return cpu >= 0 ? std::optional(GraphKey{false, cpu}) : std::nullopt;
}

Route::Route(RecordingPtr of, ExplanationPtr explained)
	: recording(std::move(of)), explanation(std::move(explained))
{
	const ksl_sample &sample = explanation->sample;
	TrackBuilder builder(sample, tracks);
	for (size_t i = explanation->step_count; i-- > 0;)
		builder.addEarlier(explanation->path[i]);
	builder.finish();

	const auto want = [this](GraphKey graph) {
		if (graphs.size() < mostGraphs && !std::count(graphs.begin(), graphs.end(), graph))
			graphs.push_back(graph);
	};
	const auto isOnPath = [](const Stretch &stretch) { return stretch.role != Role::Holding; };
	const std::vector<GraphKey> causing = rankGraphs(tracks, mostOfACrowd, showsMainCause);
	const std::optional<GraphKey> own = graphOf(sample.pid, sample.cpu);

	if (own)
		want(*own);
	if (!causing.empty())
		want(causeGraph.emplace(causing.front()));
	else
		causeGraph = own;
	for (const GraphKey graph : rankGraphs(tracks, mostGraphs, isOnPath))
		want(graph);
	for (const GraphKey graph : causing)
		want(graph);
}

} // namespace ksl
