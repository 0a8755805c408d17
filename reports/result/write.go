package result

import "github.com/loopcheck/loopcheck/internal/output"

// WriteFile is output.Replace.
func WriteFile(path string, data []byte) error { return output.Replace(path, data) }

// MakeFolder is output.MakeFolder.
func MakeFolder(dir string) error { return output.MakeFolder(dir) }
