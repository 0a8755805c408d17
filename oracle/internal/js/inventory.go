package js

import "strings"

// An Inventory lists the properties that a real engine's objects have. Each line is
// an object's name, a colon, and its keys with spaces between. A line that begins
// with # is a comment, and "@iterator" stands for Symbol.iterator.
//
// A key of globalThis ends in ! if it is not configurable, and in = if an assignment
// does anything but replace it. Package inventorytest writes and checks inventories.
type Inventory string

// An absence is the value of a property that only the inventory has.
type absence struct {
	marker
	owner string
}

// Mirror makes it a refusal to touch a property that the inventory has and the model
// lacks. On the objects that it lists, any other property is then simply missing.
// A host calls it last, when all that it models is in place.
func (m *Machine) Mirror(inventory Inventory) {
	for line := range strings.Lines(string(inventory)) {
		name, keys, _ := strings.Cut(line, ":")
		if strings.HasPrefix(name, "#") {
			continue
		}
		o := m.named[name]
		if o == nil {
			panic("the inventory lists " + name + ", which is not in the model")
		}
		m.mirror(o, name, strings.Fields(keys))
	}
}

func (m *Machine) mirror(o *Object, name string, keys []string) {
	absent := &absence{owner: name + "."}
	if o == m.Globals {
		absent.owner = ""
	} else if o.partial != nil {
		absent.owner = *o.partial + "."
	}
	m.modify(o)
	o.mirrored = true
	o.reserve(len(keys))
	for _, entry := range keys {
		key, flags := readEntry(entry)
		if o != m.Globals {
			flags &^= writable
		}
		if p := o.find(key); p == nil {
			m.define(o, key, absent, lacking|flags)
		} else if flags&configurable == 0 {
			p.flags &^= configurable
		}
	}
}

func readEntry(entry string) (key string, flags attributes) {
	if name, ok := strings.CutPrefix(entry, "@"); ok {
		return symbolMark + " Symbol." + name, hidden
	}
	if name, ok := strings.CutSuffix(entry, "!"); ok {
		return name, 0
	}
	if name, ok := strings.CutSuffix(entry, "="); ok {
		return name, configurable
	}
	return entry, hidden
}

// refuseLacking refuses a property that is marked as lacking.
func (m *Machine) refuseLacking(p *property) {
	if absent, ok := p.value.(*absence); ok {
		m.Refuse(absent.owner + keyName(p.key))
	}
	m.Refuse(string(p.value.(String)))
}

// Lacks reports whether o has a property in real engines that it lacks here.
func (o *Object) Lacks(key string) bool {
	for ; o != nil; o = o.proto {
		if p := o.find(key); p != nil {
			return p.flags&lacking != 0
		}
	}
	return false
}
