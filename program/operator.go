package program

// An Op is an operator, by its text.
type Op string

// The operators.
const (
	Plain Op = "" // = with nothing before it

	Comma      Op = ","
	Coalesce   Op = "??"
	Or         Op = "||"
	And        Op = "&&"
	BitOr      Op = "|"
	BitXor     Op = "^"
	BitAnd     Op = "&"
	Equal      Op = "=="
	NotEqual   Op = "!="
	Same       Op = "==="
	NotSame    Op = "!=="
	Less       Op = "<"
	Greater    Op = ">"
	AtMost     Op = "<="
	AtLeast    Op = ">="
	InstanceOf Op = "instanceof"
	In         Op = "in"
	ShiftLeft  Op = "<<"
	ShiftRight Op = ">>"
	ShiftZero  Op = ">>>"
	Plus       Op = "+"
	Minus      Op = "-"
	Times      Op = "*"
	Divide     Op = "/"
	Remainder  Op = "%"
	Power      Op = "**"

	Not       Op = "!"
	BitNot    Op = "~"
	TypeOf    Op = "typeof"
	Void      Op = "void"
	Delete    Op = "delete"
	Increment Op = "++"
	Decrement Op = "--"
)

// A level says how tightly an expression binds.
type level uint8

const (
	commaLevel level = iota
	assignLevel
	coalesceLevel
	orLevel
	andLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	equalityLevel
	relationLevel
	shiftLevel
	sumLevel
	productLevel
	powerLevel
	unaryLevel
	postfixLevel
	chainLevel
	callLevel
	primaryLevel
)

var binaryLevels = map[Op]level{
	Comma: commaLevel, Coalesce: coalesceLevel, Or: orLevel, And: andLevel,
	BitOr: bitOrLevel, BitXor: bitXorLevel, BitAnd: bitAndLevel,
	Equal: equalityLevel, NotEqual: equalityLevel, Same: equalityLevel, NotSame: equalityLevel,
	Less: relationLevel, Greater: relationLevel, AtMost: relationLevel, AtLeast: relationLevel,
	InstanceOf: relationLevel, In: relationLevel,
	ShiftLeft: shiftLevel, ShiftRight: shiftLevel, ShiftZero: shiftLevel,
	Plus: sumLevel, Minus: sumLevel,
	Times: productLevel, Divide: productLevel, Remainder: productLevel, Power: powerLevel,
}

func levelOf(e Expr) level {
	switch e := e.(type) {
	case *Binary:
		return binaryLevels[e.Op]
	case *Assign, *Conditional, *Yield, *Spread:
		return assignLevel
	case *Function:
		if e.Arrow {
			return assignLevel
		}
	case *Unary:
		if e.Postfix {
			return postfixLevel
		}
		return unaryLevel
	case *Await:
		return unaryLevel
	case *Chain, *Number: // neither may stand bare before a dot
		return chainLevel
	case *Call, *Member:
		return callLevel
	default:
	}
	return primaryLevel
}
