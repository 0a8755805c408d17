package js

import (
	"math"
	"strings"
)

// intrinsics holds the builtin objects that the interpreter itself refers to.
type intrinsics struct {
	// Globals holds the builtin globals. Each run's Global inherits from it.
	Globals     *Object
	ObjectProto *Object
	// NamedGlobal, if set, gives the value of a global that is no property, or nil.
	NamedGlobal func(name string) Value
	// named holds the builtin objects that an Inventory may list.
	named map[string]*Object

	functionProto, arrayProto, stringProto, numberProto, boolProto, symbolProto *Object
	iteratorProto, asyncIteratorProto, stepperProto, fromSyncProto              *Object
	generatorProto, asyncGeneratorProto                                         *Object
	promise, promiseProto, array, arrayValues, console                          *Object
	mapProto, setProto                                                          *Object

	functionKinds map[functionKind]*Object
	errorProtos   map[string]*Object
}

func (m *Machine) installLibrary() {
	m.named = map[string]*Object{}
	m.ObjectProto = m.NewObject(nil)
	m.functionProto = m.NewFunction("", 0, func(Value, Args) Value { return nil })
	m.functionProto.proto = m.ObjectProto
	m.Globals = m.NewObject(m.ObjectProto)
	m.NameGlobal("globalThis")
	m.define(m.Globals, "undefined", nil, 0)
	m.define(m.Globals, "NaN", Number(math.NaN()), 0)
	m.define(m.Globals, "Infinity", Number(math.Inf(1)), 0)
	for _, install := range []func(){
		m.installObject, m.installFunction, m.installErrors, m.installSymbol, m.installIterators, m.installGenerators,
		m.installPromise, m.installArray, m.installString, m.installNumber, m.installMath, m.installCollections,
		m.installJSON, m.installConsole, m.installClock,
	} {
		install()
	}
	m.installHasInstance()
	m.named["globalThis"] = m.Globals
	m.named["Iterator.prototype"], m.named["AsyncIterator.prototype"] = m.iteratorProto, m.asyncIteratorProto
	m.named["Generator.prototype"], m.named["AsyncGenerator.prototype"] = m.generatorProto, m.asyncGeneratorProto
}

func (m *Machine) installHasInstance() {
	test := m.NewFunction(keyName(hasInstanceKey), 1, func(this Value, args Args) Value {
		return Bool(Callable(this) && m.ordinaryHasInstance(this, args.At(0)))
	})
	m.define(m.functionProto, hasInstanceKey, test, 0)
}

// ordinaryHasInstance is OrdinaryHasInstance, for a class that is callable.
func (m *Machine) ordinaryHasInstance(class, v Value) bool {
	if f, ok := SlotOf[*native](class); ok && f.bound != nil {
		return m.instanceOf(v, f.bound)
	}
	m.needKnown(v)
	o, ok := v.(*Object)
	return ok && m.inherits(o, m.needObject(m.Get(class, "prototype")))
}

// Lack makes it a refusal to touch the named properties of o.
func (m *Machine) Lack(o *Object, names string) { m.lack(o, "", names) }

// LackGlobals makes it a refusal to read the named globals, until a program replaces them.
func (m *Machine) LackGlobals(names string) {
	for name := range strings.FieldsSeq(names) {
		m.define(m.Globals, name, String(name), lacking|hidden)
	}
}

func (m *Machine) lack(o *Object, owner, names string) {
	for name := range strings.FieldsSeq(names) {
		m.define(o, name, String(strings.TrimPrefix(owner+"."+name, ".")), lacking)
	}
}

// NameGlobal defines a name for the global object, which a program may replace.
func (m *Machine) NameGlobal(name string) {
	m.Accessor(m.Globals, name, func(Value) Value { return m.Global }, func(_, v Value) { m.define(m.Global, name, v, plain) })
}

// Define gives a builtin object a property.
func (m *Machine) Define(o *Object, name string, v Value) { m.define(o, name, v, hidden) }

// Method gives a builtin object a function.
func (m *Machine) Method(o *Object, name string, length int, call Func) *Object {
	f := m.newNative(keyName(name), length, call)
	f.host = o == m.Globals || o.partial != nil
	m.Define(o, name, &f.Object)
	return &f.Object
}

// Accessor gives a builtin object a getter, and a setter unless set is nil.
func (m *Machine) Accessor(o *Object, name string, get func(this Value) Value, set func(this, v Value)) {
	a := accessor{get: m.NewFunction("get "+keyName(name), 0, func(this Value, _ Args) Value { return get(this) })}
	if set != nil {
		a.set = m.NewFunction("set "+name, 1, func(this Value, args Args) Value { set(this, args.At(0)); return nil })
	}
	m.define(o, name, &a, configurable)
}

func (m *Machine) newClass(name string, length int, proto *Object, construct func(Args, *Object) *Object) *native {
	f := m.newNative(name, length, func(Value, Args) Value { m.ThrowTypeError(); return nil })
	f.construct = construct
	m.define(&f.Object, "prototype", proto, 0)
	m.Define(proto, "constructor", &f.Object)
	m.named[name], m.named[name+".prototype"] = &f.Object, proto
	return f
}

func (m *Machine) globalClass(name string, length int, proto *Object, construct func(Args, *Object) *Object) *native {
	f := m.newClass(name, length, proto, construct)
	m.Define(m.Globals, name, &f.Object)
	return f
}

// primitiveClass makes the constructor of a kind of primitive, which called plainly converts.
func (m *Machine) primitiveClass(name string, convert func(Args) Value) (constructor, proto *Object) {
	proto = m.NewObject(m.ObjectProto)
	f := m.globalClass(name, 1, proto, func(args Args, newTarget *Object) *Object {
		o := m.toObject(convert(args))
		o.proto = m.protoFor(newTarget, proto)
		return o
	})
	f.call = func(_ Value, args Args) Value { return convert(args) }
	unbox := func(this Value, _ Args) Value {
		if b, ok := SlotOf[boxed](this); ok {
			this = b.Value
		}
		if m.prototypeOf(this) != proto {
			m.ThrowTypeError()
		}
		return this
	}
	m.Method(proto, "valueOf", 0, unbox)
	m.Method(proto, "toString", 0, func(this Value, _ Args) Value { return m.stringOf(unbox(this, nil)) })
	return &f.Object, proto
}

// stringOf is String(v).
func (m *Machine) stringOf(v Value) String {
	if s, ok := v.(symbol); ok {
		return String(s.String())
	}
	return String(m.ToString(v))
}

func (m *Machine) namespace(name string) *Object {
	o := m.NewObject(m.ObjectProto)
	m.tag(o, name)
	m.named[name] = o
	m.Define(m.Globals, name, o)
	return o
}

func (m *Machine) tag(o *Object, name string) {
	m.define(o, toStringTagKey, String(name), configurable)
}

func (m *Machine) ownSpecies(constructor *Object) {
	m.Accessor(constructor, speciesKey, identity, nil)
}
