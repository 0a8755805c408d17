package program

import (
	"iter"
	"strings"
)

// Features and Deviations are both sets of bits, written as lists of names.

func splitList(text []byte) []string {
	return strings.Fields(strings.ReplaceAll(string(text), ",", " "))
}

func members[S ~uint64](set S) iter.Seq[S] {
	return func(yield func(S) bool) {
		for rest := set; rest != 0 && yield(rest&-rest); rest &= rest - 1 {
		}
	}
}
