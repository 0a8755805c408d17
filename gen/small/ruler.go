package small

import (
	"fmt"

	p "github.com/loopcheck/loopcheck/program"
)

// RulerTicks is longer than any one operation takes.
const RulerTicks = 12

// RulerLine is the first line of each program that has a ruler.
var RulerLine = rulerText(RulerTicks) + "\n"

// Ruler returns a statement that prints "tick N" at each of the first ticks, by the plainest means there is.
func Ruler(ticks int) p.Stmt { return parse(rulerText(ticks)).Body[0] }

func rulerText(ticks int) string {
	return fmt.Sprintf("for (let tick = 1, p = Promise.resolve(); tick <= %d; tick++) p = p.then(() => console.log('tick', tick));", ticks)
}

// ruled makes a ruler the first statement of each.
func ruled(wholes []part) []part {
	return cross([]part{piece(p.Promises, "$1", rulerText(RulerTicks))}, wholes)
}
