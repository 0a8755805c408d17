// Package shards keeps the results of runs in folders, and merges them.
package shards

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/reports/result"
)

// A File is the stored result of one run.
type File struct {
	Path string
	result.Run
}

// Write stores a run in a folder. Each run has a file of its own, so that this
// replaces nothing but an earlier state of the same run.
func Write(dir string, run result.Run) error {
	name := "run-" + run.Started.UTC().Format("20060102T150405Z")
	if run.Shard.Count > 0 {
		name += fmt.Sprintf("-%dof%d", run.Shard.Index, run.Shard.Count)
	}
	return result.Save(filepath.Join(dir, name+"-"+run.ID()+".json"), run)
}

// Read returns each run once, oldest first, from the given files and from the .json
// files in and below the given folders. Each gap names something that it could not read.
func Read(paths []string) (files []File, gaps []string) {
	places := map[string]int{}
	names, gaps := list(paths)
	for _, path := range names {
		file := File{Path: path}
		if err := result.Load(path, &file.Run); err != nil {
			gaps = append(gaps, err.Error())
		} else if i, seen := places[file.ID()]; !seen {
			places[file.ID()], files = len(files), append(files, file)
		} else if files[i].Partial && (!file.Partial || file.Engines[0].Seconds > files[i].Engines[0].Seconds) {
			files[i] = file // the other copy was taken earlier in the run
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return a.Started.Compare(b.Started) })
	return files, gaps
}

func list(paths []string) (names, gaps []string) {
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil {
			gaps = append(gaps, err.Error())
			continue
		} else if !info.IsDir() {
			names = append(names, filepath.Clean(root))
			continue
		}
		before := len(names)
		// Unlike filepath.WalkDir, this follows a root that is a link.
		_ = fs.WalkDir(os.DirFS(root), ".", func(inside string, entry fs.DirEntry, err error) error {
			path := filepath.Join(root, inside)
			switch name := filepath.Base(inside); {
			case err != nil:
				gaps = append(gaps, fmt.Sprintf("%s: %v", root, err))
			case inside != "." && strings.HasPrefix(name, "."):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case !entry.IsDir() && strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, NightPrefix):
				names = append(names, path)
			}
			return nil
		})
		if len(names) == before {
			gaps = append(gaps, root+" holds no results")
		}
	}
	slices.Sort(names)
	return slices.Compact(names), gaps
}

// NightPrefix begins the name of each file of a history, which may share a folder with results.
const NightPrefix = "night-"
