package js

import (
	"math"
	"math/big"
	"slices"

	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) evalUnary(e *program.Unary, s *scope) Value {
	switch e.Op {
	case program.Increment, program.Decrement:
		return m.evalUpdate(e, s)
	case program.Delete:
		m.opaque++
		return Bool(m.evalDelete(e.Operand, s))
	case program.TypeOf:
		if id, ok := e.Operand.(*program.Ident); ok && s.resolve(id.Name) == nil && id.Name != "arguments" {
			m.At = id.Pos
			return typeOperator(m.Get(m.Global, id.Name))
		}
		return typeOperator(m.eval(e.Operand, s))
	default:
	}
	switch v := m.eval(e.Operand, s); e.Op {
	case program.Not:
		return Bool(!Truthy(v))
	case program.Minus:
		return Number(-m.ToNumber(v))
	case program.Plus:
		return m.toNumeric(v)
	case program.BitNot:
		return Number(^m.ToInt32(v))
	default: // void
		return nil
	}
}

func (m *Machine) evalUpdate(e *program.Unary, s *scope) Value {
	ref := m.reference(e.Operand, s)
	old := Number(m.ToNumber(m.load(&ref)))
	var updated Value = old + 1
	if e.Op == program.Decrement {
		updated = old - 1
	}
	if m.store(&ref, updated); e.Postfix {
		return old
	}
	return updated
}

func (m *Machine) evalDelete(operand program.Expr, s *scope) bool {
	switch operand := operand.(type) {
	case *program.Chain:
		return m.evalDelete(operand.Value, s)
	case *program.Ident:
		return s.resolve(operand.Name) == nil && m.delete(m.Global, operand.Name)
	case *program.Member:
		if isSuper(operand.Object) {
			m.Refuse("delete of a super property")
		}
		ref, ok := m.memberReference(operand, s)
		deleted := !ok || m.delete(m.toObject(ref.base), m.keyOf(&ref))
		if !deleted && s.strict {
			m.ThrowTypeError()
		}
		return deleted
	default:
		m.eval(operand, s)
		return true
	}
}

// shortCircuits reports whether op is a logical operator, and whether left decides it.
func shortCircuits(op program.Op, left Value) (decided, logical bool) {
	switch op {
	case program.And:
		return !Truthy(left), true
	case program.Or:
		return Truthy(left), true
	case program.Coalesce:
		return !Nullish(left), true
	default:
		return false, false
	}
}

func (m *Machine) evalBinary(e *program.Binary, s *scope) Value {
	left := m.eval(e.Left, s)
	decided, logical := shortCircuits(e.Op, left)
	if decided {
		return left
	}
	right := m.eval(e.Right, s)
	if logical || e.Op == program.Comma {
		return right
	}
	return m.operate(e.Op, left, right)
}

func (m *Machine) operate(op program.Op, left, right Value) Value {
	a, leftIsNumber := left.(Number)
	b, rightIsNumber := right.(Number)
	if leftIsNumber && rightIsNumber { // the usual work of a long loop
		if op == program.Plus {
			return a + b
		}
		if isInequality(op) {
			return Bool(holds(op, float64(a), float64(b)))
		}
	}
	switch op {
	case program.Plus:
		return m.add(m.toPrimitive(left, "default"), m.toPrimitive(right, "default"))
	case program.Minus:
		return m.sum(op, m.toNumeric(left), m.toNumeric(right))
	case program.Same, program.NotSame:
		return Bool(m.strictlyEqual(left, right) == (op == program.Same))
	case program.Equal, program.NotEqual:
		return Bool(m.looselyEqual(left, right) == (op == program.Equal))
	case program.Less, program.Greater, program.AtMost, program.AtLeast:
		return Bool(m.compare(op, m.toPrimitive(left, "number"), m.toPrimitive(right, "number")))
	case program.InstanceOf:
		return Bool(m.instanceOf(left, right))
	case program.In:
		return Bool(m.lookup(m.needObject(right), m.toKey(left)) != nil)
	case program.BitAnd, program.BitOr, program.BitXor, program.ShiftLeft, program.ShiftRight, program.ShiftZero:
		return bitwise(op, m.ToInt32(left), m.ToInt32(right))
	case program.Power:
		m.Spend(20) // on big numbers
		fallthrough
	default:
		return Number(arithmetic(op, m.ToNumber(left), m.ToNumber(right)))
	}
}

func (m *Machine) add(left, right Value) Value {
	if typeOf(left) == "string" || typeOf(right) == "string" {
		return String(m.ToString(left) + m.ToString(right))
	}
	return m.sum(program.Plus, m.toNumeric(left), m.toNumeric(right))
}

// sum adds or subtracts what toNumeric gave.
func (m *Machine) sum(op program.Op, left, right Value) Value {
	if isTime(left) || isTime(right) {
		return m.combine(op, left, right)
	}
	return Number(arithmetic(op, float64(left.(Number)), float64(right.(Number))))
}

func arithmetic(op program.Op, a, b float64) float64 {
	switch op {
	case program.Plus:
		return a + b
	case program.Minus:
		return a - b
	case program.Times:
		return a * b
	case program.Divide:
		return a / b
	case program.Remainder:
		return math.Mod(a, b)
	default:
		return power(a, b)
	}
}

func power(base, exponent float64) float64 {
	if math.IsNaN(exponent) || math.Abs(base) == 1 && math.IsInf(exponent, 0) {
		return math.NaN()
	}
	rough := math.Pow(base, exponent)
	if exponent != math.Trunc(exponent) || math.Abs(exponent) > math.MaxInt32 || rough == 0 || math.IsInf(rough, 0) || math.IsNaN(rough) {
		return rough
	}
	// math.Pow rounds at each multiplication, and so misses the last digits that engines get.
	product, square := big.NewFloat(1).SetPrec(128), big.NewFloat(base).SetPrec(128)
	for n := int(math.Abs(exponent)); n > 0; n /= 2 {
		if n%2 == 1 {
			product.Mul(product, square)
		}
		square.Mul(square, square)
	}
	if exponent < 0 {
		product.Quo(big.NewFloat(1), product)
	}
	exact, _ := product.Float64()
	return exact
}

func bitwise(op program.Op, a, b int32) Number {
	switch op {
	case program.BitAnd:
		return Number(a & b)
	case program.BitOr:
		return Number(a | b)
	case program.BitXor:
		return Number(a ^ b)
	case program.ShiftLeft:
		return Number(a << (b & 31))
	case program.ShiftRight:
		return Number(a >> (b & 31))
	default:
		return Number(uint32(a) >> (b & 31))
	}
}

func (m *Machine) compare(op program.Op, left, right Value) bool {
	if typeOf(left) == "string" && typeOf(right) == "string" {
		return holds(op, float64(m.compareStrings(string(left.(String)), string(right.(String)))), 0)
	}
	left, right = m.toNumeric(left), m.toNumeric(right)
	if isTime(left) || isTime(right) {
		return m.compareTimes(op, left, right)
	}
	return holds(op, float64(left.(Number)), float64(right.(Number)))
}

func isInequality(op program.Op) bool {
	return op == program.Less || op == program.Greater || op == program.AtMost || op == program.AtLeast
}

// holds takes Same or an inequality.
func holds(op program.Op, a, b float64) bool {
	switch op {
	case program.Same:
		return a == b
	case program.Less:
		return a < b
	case program.Greater:
		return a > b
	case program.AtMost:
		return a <= b
	default:
		return a >= b
	}
}

func (m *Machine) compareStrings(a, b string) int { return slices.Compare(m.units(a), m.units(b)) }

// strictlyEqual is IsStrictlyEqual.
func (m *Machine) strictlyEqual(a, b Value) bool {
	m.needComparable(a, b)
	if (isTime(a) || isTime(b)) && typeOf(a) == typeOf(b) {
		return m.compareTimes(program.Same, a, b)
	}
	m.scan(a)
	return a == b
}

func (m *Machine) looselyEqual(a, b Value) bool {
	switch {
	case Nullish(a) || Nullish(b):
		return Nullish(a) && Nullish(b)
	case isObject(a) != isObject(b):
		return m.looselyEqual(m.toPrimitive(a, "default"), m.toPrimitive(b, "default"))
	case isObject(a) || typeOf(a) == typeOf(b) || typeOf(a) == "symbol" || typeOf(b) == "symbol":
		return m.strictlyEqual(a, b)
	}
	return m.ToNumber(a) == m.ToNumber(b)
}

func (m *Machine) instanceOf(v, class Value) bool {
	if test := m.getMethod(m.needObject(class), hasInstanceKey); test != nil {
		return Truthy(m.Call(test, class, v))
	}
	return m.ordinaryHasInstance(m.NeedCallable(class), v)
}
