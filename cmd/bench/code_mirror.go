package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sourceExtensions are those of the languages of the repositories that have a root.
var sourceExtensions = []string{".go", ".py", ".rb", ".ts"}

// mirrorCheckout keeps in copyDir the source files under a checkout's root or, if root is empty, all of its files.
// It leaves hidden files alone, such as the database, and rewrites only what differs.
func mirrorCheckout(copyDir, checkout, root string) error {
	wanted := map[string]bool{}
	err := eachVisibleFile(checkout, root, func(name string) error {
		if root != "" && !slices.Contains(sourceExtensions, filepath.Ext(name)) {
			return nil
		}
		wanted[name] = true
		return copyIfChanged(filepath.Join(copyDir, name), filepath.Join(checkout, name))
	})
	if err != nil {
		return err
	}
	return eachVisibleFile(copyDir, "", func(name string) error {
		if wanted[name] {
			return nil
		}
		return os.Remove(filepath.Join(copyDir, name))
	})
}

// eachVisibleFile visits the regular files under a folder of dir, by their paths from dir.
func eachVisibleFile(dir, folder string, visit func(name string) error) error {
	start := filepath.ToSlash(filepath.Clean(folder))
	return fs.WalkDir(os.DirFS(dir), start, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		isHidden := name != start && strings.HasPrefix(entry.Name(), ".")
		switch {
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case isHidden || !entry.Type().IsRegular():
			return nil
		}
		return visit(name)
	})
}

func copyIfChanged(to, from string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	old, err := os.ReadFile(to)
	if err == nil && bytes.Equal(old, data) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}
