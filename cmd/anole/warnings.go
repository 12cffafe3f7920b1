package main

import (
	"fmt"
	"os"

	"github.com/anole/anole/internal/userpath"
)

// warnOfSurprisingDatabase is for a database that was found, and not named with --db. It warns if that database
// may not be the one that the user means for a path.
func (a *app) warnOfSurprisingDatabase(path string) {
	database := a.engine.Database()
	base := a.engine.Base()
	_, err := os.Stat(database)
	isNew := err != nil
	home := userpath.Home()

	var warning string
	switch {
	case isNew && home != "" && userpath.Real(home) == base:
		warning = fmt.Sprintf("the new database %s will serve every folder below it that has none", database)
	case !isNew && !a.pathsOnly && !userpath.Within(base, userpath.Real(path)):
		warning = fmt.Sprintf("%s goes into %s, the database of the working folder", path, database)
	default:
		return
	}
	a.warn([]string{warning + "; --db names another"})
}

// warnOfMissingFolders warns of each folder that does not exist. That is no error, as its disk may be mounted later.
func (a *app) warnOfMissingFolders(what string, folders []string) {
	for _, folder := range folders {
		if _, err := os.Stat(userpath.Expand(folder)); os.IsNotExist(err) {
			a.warn([]string{fmt.Sprintf("the %s %s does not exist", what, folder)})
		}
	}
}
