// SPDX-License-Identifier: LGPL-2.1-only

// A critical path, sorted onto the graphs that it runs across.
#pragma once

#include "plugin/host.hpp"

#include <map>
#include <tuple>

namespace ksl {

struct GraphKey {
	bool isTask;
	int id; // the pid or the CPU

	bool operator==(const GraphKey &other) const
	{
		return isTask == other.isTask && id == other.id;
	}
	bool operator<(const GraphKey &other) const
	{
		return std::tie(isTask, id) < std::tie(other.isTask, other.id);
	}
};

// The task's graph or, without a pid, the CPU's.
std::optional<GraphKey> graphOf(int pid, int cpu);

// What one graph shows for a while.
struct Stretch {
	enum class Role {
		OnPath,	 // the step itself
		Holding, // the graph's task or CPU has what the step waits for
		Waiting, // the graph's task sleeps, and the step is the last of its waker's
	};

	int64_t start, end;
	const ksl_path_step *step;
	Role role;
};

// The path comes to a graph.
struct Link {
	int64_t time;
	std::optional<GraphKey> from; // none for an interrupt, a timer or a request
};

// Each list is in time order, and the stretches do not overlap.
struct Track {
	std::vector<Stretch> stretches;
	std::vector<Link> wakes;
	std::vector<Link> sleeps; // another task began to wait for this one
};

struct Route {
	static constexpr size_t mostGraphs = 6, mostOfACrowd = 3;

	// Takes time in proportion to the steps, so it is for a worker.
	Route(RecordingPtr of, ExplanationPtr explained);

	RecordingPtr recording;
	ExplanationPtr explanation;
	std::map<GraphKey, Track> tracks;
	// Those worth showing, by importance: the sample's, the main cause's, then the path's.
	std::vector<GraphKey> graphs;
	// Where the main cause took most of its time.
	std::optional<GraphKey> causeGraph;
};

} // namespace ksl
