package program

// BoundNames calls each for every name that a pattern binds.
func BoundNames(pattern Expr, each func(*Ident)) {
	switch p := pattern.(type) {
	case *Ident:
		each(p)
	case *Assign:
		BoundNames(p.Target, each)
	case *Spread:
		BoundNames(p.Value, each)
	case *Array:
		for _, item := range p.Items {
			BoundNames(item, each)
		}
	case *Object:
		for _, prop := range p.Props {
			BoundNames(prop.Value, each)
		}
	default:
	}
}

// DeclaredNames calls each for every name that n itself declares: the variables
// of a declaration or a loop, a function's name and parameters, and the like.
func DeclaredNames(n Syntax, each func(name string)) {
	ident := func(id *Ident) { each(id.Name) }
	switch n := n.(type) {
	case *Decl:
		for _, v := range n.Vars {
			BoundNames(v.Target, ident)
		}
	case *ForEach:
		if n.Kind != "" {
			BoundNames(n.Target, ident)
		}
	case *Import:
		BoundNames(n.Target, ident)
	case *Try:
		BoundNames(n.Param, ident)
	case *FuncDecl:
		DeclaredNames(n.Func, each)
	case *ClassDecl:
		each(n.Class.Name)
	case *Function:
		if n.Name != "" {
			each(n.Name)
		}
		for _, param := range n.Params {
			BoundNames(param, ident)
		}
	}
}

// VarNames calls each for every name that body declares with var, at any depth
// short of another function.
func VarNames(body []Stmt, each func(*Ident)) {
	for _, s := range body {
		switch s := s.(type) {
		case *Decl:
			for _, v := range s.Vars {
				if s.Kind == VarDecl {
					BoundNames(v.Target, each)
				}
			}
		case *ForEach:
			if s.Kind == VarDecl {
				BoundNames(s.Target, each)
			}
		default:
		}
		Bodies(s, func(inner []Stmt) { VarNames(inner, each) })
	}
}

// LexicalNames calls each for every name that body itself declares with let,
// const, class or import.
func LexicalNames(body []Stmt, each func(name string, at Pos, constant bool)) {
	for _, s := range body {
		switch s := s.(type) {
		case *Decl:
			for _, v := range s.Vars {
				if s.Kind != VarDecl {
					BoundNames(v.Target, func(id *Ident) { each(id.Name, id.Pos, s.Kind == Const) })
				}
			}
		case *Import:
			BoundNames(s.Target, func(id *Ident) { each(id.Name, id.Pos, true) })
		case *ClassDecl:
			each(s.Class.Name, s.Pos, false)
		default:
		}
	}
}

// Mentions reports whether an identifier of that name stands anywhere in value.
func Mentions(value Expr, name string) (found bool) {
	Inspect(value, func(n Syntax) bool {
		id, ok := n.(*Ident)
		found = found || ok && id.Name == name
		return !found
	})
	return found
}
