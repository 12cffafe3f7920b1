package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// surprises are the ways in which a database that was found, and not named, may not be the one that the user means for a path.
func surprises(database, path string) []string {
	base := filepath.Dir(database)
	if _, err := os.Stat(database); err != nil {
		if home, err := os.UserHomeDir(); err == nil && realPath(home) == base {
			return []string{fmt.Sprintf("the new database %s will serve every folder below it that has none; --db names another", database)}
		}
	} else if rel, err := filepath.Rel(base, realPath(path)); err != nil || !filepath.IsLocal(rel) {
		return []string{fmt.Sprintf("%s goes into %s, the database of the working folder; --db names another", path, database)}
	}
	return nil
}

// absent warns of each folder that is not there. That is no error, as its disk may be mounted later.
func absent(what string, folders []string) (warnings []string) {
	for _, folder := range folders {
		if _, err := os.Stat(expandHome(folder)); os.IsNotExist(err) {
			warnings = append(warnings, fmt.Sprintf("the %s %s does not exist", what, folder))
		}
	}
	return warnings
}

// realPath resolves links as far as the path exists.
func realPath(path string) string {
	path, _ = filepath.Abs(expandHome(path)) // without a working folder no database was found
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
