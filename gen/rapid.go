package gen

import (
	"math"

	"pgregory.net/rapid"
)

// A rapidSource asks rapid for one number for each span, from which all the span's draws follow.
// So rapid has few numbers to shrink, and its liking for small ones skews no choice.
type rapidSource struct {
	t           *rapid.T
	seed, drawn uint64
}

// A span with one of these seeds, which rapid tries first, makes only the simplest choices.
// So does all that lies within a bare one, which therefore takes no more numbers.
const bare, plain = 0, 1

var seeds = rapid.Uint64()

func (s *rapidSource) draw() uint64 {
	if s.seed <= plain {
		return 0
	}
	s.drawn++
	return mix(s.seed, s.drawn)
}

// weighted has the rows race, so that the winner stays the same when shrinking turns another row off.
func (s *rapidSource) weighted(rows int, weight func(int) int) int {
	winner, best := rows-1, math.Inf(1)
	for row := range rows {
		time := -math.Log1p(-float64(s.draw()>>11)/(1<<53)) / float64(weight(row))
		if time < best {
			winner, best = row, time
		}
	}
	return winner
}

func (s *rapidSource) span() func() {
	if s.seed == bare {
		return func() {}
	}
	seed, drawn := s.seed, s.drawn
	s.seed, s.drawn = seeds.Draw(s.t, "span"), 0
	return func() { s.seed, s.drawn = seed, drawn }
}

func (s *rapidSource) list(most int, _ func() bool, write func()) {
	if s.seed == bare {
		return
	}
	outer := s.t
	defer func() { s.t = outer }()
	item := rapid.Custom(func(t *rapid.T) struct{} {
		s.t = t
		write()
		return struct{}{}
	})
	rapid.SliceOfN(item, 0, most).Draw(outer, "list")
}

func (*rapidSource) room(int) int { return ownRoom }
