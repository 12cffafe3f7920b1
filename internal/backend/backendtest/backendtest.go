// Package backendtest tests that an implementation keeps the contract of package backend.
// What only one implementation does is tested in that implementation's package.
package backendtest

import (
	"testing"

	"github.com/anole/anole/internal/backend"
)

// Location is a place for one database, which does not exist yet.
type Location struct {
	// Open returns a new handle each time, such as another process would have. The suite closes it.
	Open func() backend.Backend
	// Check, if not nil, verifies the implementation's own invariants after each test and each random edit.
	Check func()
	// RandomEdits is the length of the random test, which a slow implementation keeps short.
	RandomEdits int
}

// Run runs each test of the contract in a location of its own.
func Run(t *testing.T, newLocation func(*testing.T) Location) {
	for _, test := range []struct {
		name string
		run  func(*fixture)
	}{
		{"DocumentComesBackWhole", documentComesBackWhole},
		{"ListsAreInOrderOfBytes", listsAreInOrderOfBytes},
		{"VectorsAndLabelsFollowTheirDocuments", vectorsAndLabelsFollowTheirDocuments},
		{"AliasesAreLabels", aliasesAreLabels},
		{"OnlyAndExceptNarrowASearch", onlyAndExceptNarrowASearch},
		{"WordsAreFoundInEverySpelling", wordsAreFoundInEverySpelling},
		{"MarksAreLookedUp", marksAreLookedUp},
		{"PhrasesAreDemandedOrPreferred", phrasesAreDemandedOrPreferred},
		{"ScoresShowHowAQueryWasRead", scoresShowHowAQueryWasRead},
		{"FiltersAdmitTheSameDocuments", filtersAdmitTheSameDocuments},
		{"FileRecordsAndCounts", fileRecordsAndCounts},
		{"IDsAreInheritedOrRestored", idsAreInheritedOrRestored},
		{"DocIDsAreFreedFirstAndLengthened", docIDsAreFreedFirstAndLengthened},
		{"WasmStaysWhileSettingsNameIt", wasmStaysWhileSettingsNameIt},
		{"FailedCommitChangesNothing", failedCommitChangesNothing},
		{"ViewNeverSeesTwoVersions", viewNeverSeesTwoVersions},
		{"DraftIsUnseenUntilPublished", draftIsUnseenUntilPublished},
		{"FirstWritersTakeTurns", firstWritersTakeTurns},
		{"LeaseIsHandedOn", leaseIsHandedOn},
		{"PurgeKeepsWhatIsAlive", purgeKeepsWhatIsAlive},
		{"RandomEditsAgreeWithAMap", randomEditsAgreeWithAMap},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := &fixture{T: t, location: newLocation(t)}
			test.run(f)
			f.check()
		})
	}
}
