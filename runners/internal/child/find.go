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
	if path != "" {
		candidates = []string{path}
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s %w: %s", candidates[0], ErrNotFound, advice)
}
