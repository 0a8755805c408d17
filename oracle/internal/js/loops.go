package js

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// loopContinues is the specification's LoopContinues.
func loopContinues(c Completion, labels []string) bool {
	return c.kind == normal ||
		c.kind == continued && (c.Value == String("") || slices.Contains(labels, string(c.Value.(String))))
}

func endBreakable(c Completion) Completion {
	if c.kind == broke && c.Value == String("") {
		return Completion{}
	}
	return c
}

func (m *Machine) execWhile(loop *program.While, s *scope, labels []string) Completion {
	stores := loop.Do && onlyStores(loop.Body)
	if !loop.Do && !m.loopTest(loop.Test, len(loop.Body) == 0, s, m.roundStart()) {
		return Completion{}
	}
	for {
		changes, start := m.Changes(), m.roundStart()
		if c := m.execBlock(loop.Body, s); !loopContinues(c, labels) {
			return c
		}
		if stores {
			start.effects++
		}
		if !m.loopTest(loop.Test, len(loop.Body) == 0 || stores, s, start) {
			return Completion{}
		}
		m.endRound(loop.Pos, changes)
	}
}

func (m *Machine) loopTest(test program.Expr, mayWait bool, s *scope, start roundStart) bool {
	if mayWait {
		return m.waitTest(test, s, start)
	}
	return Truthy(m.eval(test, s))
}

func (m *Machine) execFor(loop *program.For, s *scope, labels []string) Completion {
	decl, _ := loop.Init.(*program.Decl)
	closures := m.closures
	if loop.Init != nil {
		s = m.blockScope(s, []program.Stmt{loop.Init})
		m.exec(loop.Init, s, nil)
	}
	m.skipCounting(loop, s)
	for first := true; ; first = false {
		m.Tick(1)
		changes := m.Changes()
		// Each round has its own copy of the variables, which only a closure can show.
		if decl != nil && decl.Kind == program.Let && m.closures != closures {
			s, closures = m.copyScope(s), m.closures
		}
		if !first && loop.Update != nil {
			m.eval(loop.Update, s)
		}
		if loop.Test != nil && !m.loopTest(loop.Test, len(loop.Body) == 0 && loop.Update == nil, s, m.roundStart()) {
			return Completion{}
		}
		if c := m.execBlock(loop.Body, s); !loopContinues(c, labels) {
			return c
		}
		if !first {
			m.endRound(loop.Pos, changes)
		}
	}
}

// skipCounting jumps to the end of "for (…; i < 1e9; i++) {}", which is how
// people often stand in for slow work.
func (m *Machine) skipCounting(loop *program.For, s *scope) {
	test, _ := loop.Test.(*program.Binary)
	update, _ := loop.Update.(*program.Unary)
	if len(loop.Body) > 0 || test == nil || update == nil || test.Op != program.Less || update.Op != program.Increment {
		return
	}
	counter, _ := test.Left.(*program.Ident)
	updated, _ := update.Operand.(*program.Ident)
	end, _ := test.Right.(*program.Number)
	if counter == nil || updated == nil || end == nil || counter.Name != updated.Name || end.Value > 1<<53 {
		return
	}
	if from, ok := m.readName(counter, s).(Number); ok && float64(from) == math.Trunc(float64(from)) && float64(from) < end.Value {
		m.writeName(counter.Name, Number(math.Ceil(end.Value)), s)
	}
}

func (m *Machine) execForEach(loop *program.ForEach, s *scope, labels []string) Completion {
	lexical, kind := loop.Kind == program.Let || loop.Kind == program.Const, lexicalKind(loop.Kind == program.Const)
	head := s
	if lexical {
		head = m.unsetScope(loop.Target, kind, s)
	}
	over := m.eval(loop.Over, head)
	round := func(item Value) Completion {
		if lexical {
			return m.execBlock(loop.Body, m.scopeWith(loop.Target, item, kind, s))
		}
		m.bind(loop.Target, item, s, assigning)
		return m.execBlock(loop.Body, s)
	}
	if loop.In {
		return m.forIn(over, round, labels)
	}
	it := m.getIterator(over, loop.Await)
	for {
		if m.At = loop.Pos; loop.Await {
			m.Note(step.ForAwait)
		}
		item, ok := it.step()
		if !ok {
			if loop.Await {
				m.Mark(step.AsyncLoopEnds, 0)
			}
			return Completion{}
		}
		if c := m.attempt(func() Completion { return round(item) }); !loopContinues(c, labels) {
			if loop.Await {
				m.Mark(step.AsyncLoopLeft, c.exit())
			}
			return m.rethrow(it.close(c))
		}
	}
}

func (m *Machine) forIn(over Value, round func(Value) Completion, labels []string) Completion {
	if Nullish(over) {
		return Completion{}
	}
	seen := map[string]bool{}
	for o := m.toObject(over); o != nil; o = o.proto {
		for _, key := range m.ownKeys(o) {
			if isStringKey(key) && !seen[key] && m.isEnumerable(o, key) {
				if c := round(String(key)); !loopContinues(c, labels) {
					return c
				}
			}
			seen[key] = true
		}
	}
	return Completion{}
}
