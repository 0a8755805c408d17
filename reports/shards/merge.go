package shards

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/reports/result"
)

// Merged is several runs, as one.
type Merged struct {
	result.Run
	// Seeds holds all the seeds if they differ. Seed is that of the latest run.
	Seeds []uint64 `json:"seeds,omitempty"`
	// Gaps name what is missing from the results, and Notes what else a reader should know.
	Gaps  []string `json:"gaps,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

// A part is one engine's share of a run.
type part struct {
	file *File
	result.Engine
}

// shard makes the whole one of one.
func (p part) shard() result.Shard { return cmp.Or(p.file.Shard, result.Shard{Index: 1, Count: 1}) }

// gap ends the sentence that says why the part is no pass, or is empty.
func (p part) gap() string {
	why := strings.ReplaceAll(p.Inconclusive(), "\n", "; ")
	switch {
	case p.file.Partial && (why == "" || len(p.Untested) == 0):
		return "was cut short, or is still going"
	case why != "":
		return "is no pass: " + why
	}
	return ""
}

// Merge adds up what Read returned, and counts no program twice.
func Merge(files []File) Merged {
	m := Merged{Run: result.Run{Format: result.Format, Started: files[0].Started, Seed: files[len(files)-1].Seed}}
	var parts []part
	for i, file := range files {
		for _, e := range file.Engines {
			parts = append(parts, part{&files[i], e})
		}
		for _, note := range file.Unstarted {
			if !slices.Contains(m.Notes, note) {
				m.Notes = append(m.Notes, note)
			}
		}
	}
	if seeds := groupBy(parts, seedOf); len(seeds) > 1 {
		m.Seeds = slices.Sorted(maps.Keys(seeds))
	}
	for name, namesakes := range inOrder(groupBy(parts, func(p part) string { return p.Name })) {
		builds := tellApart(namesakes)
		if len(builds) > 1 {
			m.Notes = append(m.Notes, name+" ran in several versions or with several options, which are shown apart; check --name gives each a lasting name")
		}
		for name, parts := range inOrder(builds) {
			m.add(name, parts)
		}
	}
	return m
}

// tellApart splits the parts of one name where versions or options differ. Different
// shards of one campaign stay together, as a team's machines are rarely all alike.
func tellApart(parts []part) map[string][]part {
	if len(groupBy(parts, seedOf)) == 1 && len(groupBy(parts, countOf)) == 1 && len(groupBy(parts, indexOf)) == len(parts) {
		return map[string][]part{parts[0].Name: parts}
	}
	versions := groupBy(parts, func(p part) string { return p.Version })
	options := groupBy(parts, func(p part) string { return p.file.Options })
	return groupBy(parts, func(p part) string {
		name := p.Name
		if len(versions) > 1 {
			name += "@" + p.Version
		}
		if len(options) > 1 && p.file.Options != "" {
			name += " " + p.file.Options
		}
		return name
	})
}

func (m *Merged) add(name string, parts []part) {
	var summands []result.Engine
	gaps := len(m.Gaps)
	for seed, campaign := range inOrder(groupBy(parts, seedOf)) {
		counted := choose(campaign)
		if missing := missing(counted); missing != "" {
			m.Gaps = append(m.Gaps, fmt.Sprintf("%s, seed %d: missing %s", name, seed, missing))
		}
		for _, p := range campaign {
			if rival, ok := counted[indexOf(p)]; !ok || rival.file != p.file {
				m.Notes = append(m.Notes, fmt.Sprintf("%s: %s is not counted, as another run covers the same programs", name, p.file.Path))
				summands = append(summands, uncounted(p, rival))
				continue
			}
			summands = append(summands, p.Engine)
			if gap := p.gap(); gap != "" {
				m.Gaps = append(m.Gaps, fmt.Sprintf("%s: the run in %s %s", name, p.file.Path, gap))
			}
		}
	}
	sum := result.Sum(name, summands)
	// What is missing may have shown a finding that passed in the rest.
	if len(m.Gaps) > gaps {
		m.Partial, sum.Passed = true, nil
	}
	m.Engines = append(m.Engines, sum)
}

// choose returns, by their shard's index, parts of a campaign that do not overlap. Of
// two runs of a shard it takes the later, unless only the earlier one finished. Of two
// ways to split the campaign it takes the one with more programs.
func choose(campaign []part) (best map[int]part) {
	most := -1
	for _, split := range inOrder(groupBy(campaign, countOf)) {
		chosen, programs := map[int]part{}, 0
		for _, p := range split {
			if old, ok := chosen[indexOf(p)]; !ok || old.gap() != "" || p.gap() == "" {
				chosen[indexOf(p)], programs = p, programs+p.Programs-old.Programs
			}
		}
		if programs > most {
			best, most = chosen, programs
		}
	}
	return best
}

// uncounted returns the findings of a part whose counts give way to a rival's. A
// finding is dropped only if it always showed, and the rival ran the same programs later.
func uncounted(p, rival part) result.Engine {
	kept := result.Engine{Version: p.Version, Host: p.Host}
	redone := rival.file != nil && rival.shard() == p.shard() && !rival.file.Partial &&
		rival.file.Started.After(p.file.Started) && rival.Programs >= p.Programs
	for _, f := range p.Findings {
		if f.Programs = 0; !redone || f.Tries == 0 || f.Race() {
			kept.Findings = append(kept.Findings, f)
		}
	}
	return kept
}

// missing lists the absent shards of a split, with ranges.
func missing(counted map[int]part) string {
	indexes := slices.Sorted(maps.Keys(counted))
	count := countOf(counted[indexes[0]])
	var absent []string
	previous := 0
	for _, next := range append(indexes, count+1) {
		if first, last := previous+1, next-1; first == last {
			absent = append(absent, fmt.Sprintf("shard %d/%d", first, count))
		} else if first < last {
			absent = append(absent, fmt.Sprintf("shards %d/%d to %d/%d", first, count, last, count))
		}
		previous = next
	}
	return strings.Join(absent, ", ")
}

// Completes reports whether each of the late runs is a shard that the others lack or did not finish.
func Completes(late, others []File) bool {
	for _, file := range late {
		sameCampaign := false
		for _, other := range others {
			if other.Seed != file.Seed || other.Shard.Count != file.Shard.Count {
				continue
			}
			sameCampaign = true
			for _, e := range other.Engines {
				if other.Shard == file.Shard && !other.Partial && e.Inconclusive() == "" &&
					slices.ContainsFunc(file.Engines, func(again result.Engine) bool { return again.Name == e.Name }) {
					return false
				}
			}
		}
		if !sameCampaign {
			return false
		}
	}
	return true
}

func seedOf(p part) uint64 { return p.file.Seed }
func indexOf(p part) int   { return p.shard().Index }
func countOf(p part) int   { return p.shard().Count }

func groupBy[K comparable](parts []part, key func(part) K) map[K][]part {
	groups := map[K][]part{}
	for _, p := range parts {
		groups[key(p)] = append(groups[key(p)], p)
	}
	return groups
}

func inOrder[K cmp.Ordered](groups map[K][]part) iter.Seq2[K, []part] {
	return func(yield func(K, []part) bool) {
		for _, key := range slices.Sorted(maps.Keys(groups)) {
			if !yield(key, groups[key]) {
				return
			}
		}
	}
}
