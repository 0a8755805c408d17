package child

import (
	"errors"
	"fmt"
	"os/exec"
)

// ErrNotFound says that a binary is absent.
var ErrNotFound = errors.New("not found")

// Find returns the binary at path or, without a path, the first of the candidates
// that exists. Advice tells the user how to get one.
func Find(path string, candidates []string, advice string) (string, error) {
	found, err := FindAll(path, candidates, advice)
	if err != nil {
		return "", err
	}
	return found[0], nil
}

// FindAll is Find for all of the candidates that exist, in their order.
func FindAll(path string, candidates []string, advice string) (found []string, err error) {
	if path != "" {
		candidates = []string{path}
	}
	for _, candidate := range candidates {
		if binary, err := exec.LookPath(candidate); err == nil {
			found = append(found, binary)
		}
	}
	if found == nil {
		return nil, fmt.Errorf("%s %w: %s", candidates[0], ErrNotFound, advice)
	}
	return found, nil
}
