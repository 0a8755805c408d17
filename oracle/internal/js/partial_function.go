package js

// NewPartialFunction returns a function of the host's that has properties of its own in
// real engines. It is a refusal to ask for one.
func (m *Machine) NewPartialFunction(name string, length int, call Func) *Object {
	f := m.NewFunction(name, length, call)
	f.partial = &name
	return f
}
