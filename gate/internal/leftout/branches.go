package leftout

import "slices"

// A Branch holds a send, and is ruled out by runtime.GOOS or GOARCH.
type Branch struct {
	File string
	Line int
}

// addBranches keeps, of each file, the branches that every build of it prunes.
func (c *Census) addBranches(folder Folder) {
	for _, file := range folder.Built {
		earlier, built := c.pruned[file]
		c.pruned[file] = slices.DeleteFunc(slices.Clone(folder.Pruned), func(b Branch) bool {
			return b.File != file || built && !slices.Contains(earlier, b)
		})
	}
}

func (c *Census) branches() []File {
	var files []File
	for _, branches := range c.pruned {
		for _, b := range branches {
			files = append(files, File{File: b.File, Cause: "branch", Line: b.Line})
		}
	}
	return files
}
