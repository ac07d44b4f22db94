package source

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Commit returns the commit that name stands for in the repository around dir.
func Commit(ctx context.Context, dir, name string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	cmd.Dir = dir
	out, err := output(cmd)
	return strings.TrimSpace(string(out)), err
}

// Revision copies a commit of the repository around dir. The copy's Dir is the
// folder that corresponds to dir.
func Revision(ctx context.Context, dir, commit string) (Copy, error) {
	cmd := exec.CommandContext(ctx, "git", "rev-parse", "--show-toplevel", "--show-prefix")
	cmd.Dir = dir
	out, err := output(cmd)
	if err != nil {
		return Copy{}, err
	}
	top, prefix, _ := strings.Cut(strings.TrimSuffix(string(out), "\n"), "\n")
	c, err := newCopy()
	if err != nil {
		return c, err
	}
	root := filepath.Join(c.temp, "src")
	c.Dir = filepath.Join(root, prefix)
	if err = c.export(ctx, top, commit, root); err == nil {
		if _, missing := os.Stat(c.Dir); missing != nil {
			err = fmt.Errorf("it has no folder %q; name the module's folder with -C", prefix)
		}
	}
	if err != nil {
		c.Remove()
	}
	return c, err
}

// export writes a commit's files through an index of its own. Unlike a work
// tree, that leaves no trace in the repository; unlike an archive, it keeps the
// files that are marked export-ignore.
func (c Copy) export(ctx context.Context, repository, commit, target string) error {
	index := filepath.Join(c.temp, "index")
	var out []byte
	for _, cmd := range []*exec.Cmd{
		exec.CommandContext(ctx, "git", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", "--no-recurse-submodules", commit),
		exec.CommandContext(ctx, "git", "checkout-index", "--all", "--force", "--prefix="+filepath.ToSlash(target)+"/"),
		exec.CommandContext(ctx, "git", "ls-files", "--stage", "-z"),
	} {
		cmd.Dir = repository
		cmd.Env = append(cmd.Environ(), "GIT_INDEX_FILE="+index, "GIT_LFS_SKIP_SMUDGE=1")
		var err error
		if out, err = output(cmd); err != nil {
			return err
		}
	}
	if err := os.Remove(index); err != nil {
		return err
	}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		stage, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(stage)
		if len(fields) < 2 || fields[0] != "160000" {
			continue
		}
		// A submodule that is not checked out stays empty, as in the work tree.
		submodule := filepath.Join(repository, path)
		if _, err := os.Stat(filepath.Join(submodule, ".git")); err == nil {
			if err := c.export(ctx, submodule, fields[1], filepath.Join(target, path)); err != nil {
				return fmt.Errorf("the submodule %s: %w; fetch its history", path, err)
			}
		}
	}
	return nil
}
