package js

import (
	"math"

	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) installMath() {
	o := m.namespace("Math")
	m.define(o, "PI", Number(math.Pi), 0)
	m.define(o, "E", Number(math.E), 0)
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "sqrt": math.Sqrt,
		"round": func(n float64) float64 {
			if floor := math.Floor(n); n-floor < 0.5 {
				return floor
			}
			return math.Ceil(n)
		},
		"sign": func(n float64) float64 {
			if n == 0 || math.IsNaN(n) {
				return n
			}
			return math.Copysign(1, n)
		},
	} {
		m.Method(o, name, 1, func(_ Value, args Args) Value { return Number(f(m.ToNumber(args.At(0)))) })
	}
	fold := func(name string, start float64, f func(a, b float64) float64) {
		m.Method(o, name, 2, func(_ Value, args Args) Value {
			result := start
			for _, arg := range args {
				result = f(result, m.ToNumber(arg))
			}
			return Number(result)
		})
	}
	fold("min", math.Inf(1), func(a, b float64) float64 { return min(a, b) })
	fold("max", math.Inf(-1), func(a, b float64) float64 { return max(a, b) })
	m.Method(o, "pow", 2, func(_ Value, args Args) Value { return m.operate(program.Power, args.At(0), args.At(1)) })
	// The rest is random, or rounded as each engine likes.
}
