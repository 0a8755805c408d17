package js

import "github.com/loopcheck/loopcheck/oracle/internal/step"

// A combination is one call of Promise.all, allSettled, any or race.
type combination struct {
	m  *Machine
	op step.Op
	capability
	results   []Value
	remaining int
}

// combinator defines one of the four. They differ in the handlers that each item gets.
func (m *Machine) combinator(name string, op step.Op, handlers func(*combination) (onFulfilled, onRejected Value)) {
	m.Method(m.promise, name, 1, func(this Value, args Args) Value {
		m.Note(op)
		c := &combination{m: m, op: op, capability: m.newFullCapability(this), remaining: 1}
		outcome := m.Try(func() Value {
			resolve := m.NeedCallable(m.Get(this, "resolve"))
			m.getIterator(args.At(0), false).each(func(item Value) {
				c.results = append(c.results, nil)
				m.MarkOn(op, item)
				m.MarkOn(step.Combinator, item)
				m.Mark(step.Items, step.Amount(len(c.results)))
				ops := m.Ops
				wrapped := m.Call(resolve, this, item)
				if !ops.Has(step.ResolveSame) { // the program did not ask for this step
					m.Ops.Remove(step.ResolveSame)
				}
				onFulfilled, onRejected := handlers(c)
				c.remaining++
				m.Invoke(wrapped, "then", onFulfilled, onRejected)
			})
			if len(c.results) == 0 {
				m.Mark(op, step.OfNothing)
				m.Mark(step.Combinator, step.OfNothing)
			}
			if c.remaining--; c.remaining == 0 && op == step.Any {
				m.Throw(m.newAggregateError(c.results))
			} else if c.remaining == 0 && op != step.Race {
				c.finish()
			}
			return nil
		})
		if outcome.Threw() {
			m.Call(c.reject, nil, outcome.Value)
		}
		return c.promise
	})
}

// allEnded is the trait of a combination that has heard from every item.
func (c *combination) allEnded() step.Traits {
	if c.op == step.Any {
		return step.AfterRejection
	}
	return step.AfterFulfilment
}

func (c *combination) finish() Value {
	c.m.Mark(c.op, c.allEnded())
	if c.op == step.Any {
		return c.m.Call(c.reject, nil, c.m.newAggregateError(c.results))
	}
	return c.m.Call(c.resolve, nil, c.m.NewArray(c.results))
}

// element returns a handler that records the newest item's result, unless called is set.
func (c *combination) element(called *bool, result func(Value) Value) Value {
	i := len(c.results) - 1
	return c.m.newHandler(func(v Value) Value {
		if *called {
			return nil
		}
		*called, c.results[i] = true, result(v)
		if c.remaining--; c.remaining == 0 {
			return c.finish()
		}
		return nil
	})
}

func identity(v Value) Value { return v }

func (c *combination) all() (onFulfilled, onRejected Value) {
	return c.element(new(bool), identity), c.reject
}

func (c *combination) any() (onFulfilled, onRejected Value) {
	return c.resolve, c.element(new(bool), identity)
}

func (c *combination) race() (onFulfilled, onRejected Value) { return c.resolve, c.reject }

func (c *combination) allSettled() (onFulfilled, onRejected Value) {
	called := new(bool)
	as := func(status String, name string) Value {
		return c.element(called, func(v Value) Value { return c.m.NewRecord(Field{"status", status}, Field{name, v}) })
	}
	return as("fulfilled", "value"), as("rejected", "reason")
}
