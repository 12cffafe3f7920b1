package backend

// Erasure says how soon removed text must leave the disk. A removal only hides
// a document, and its bytes stay until they are overwritten or [Lease.Purge] runs.
//
// A greater value is more urgent. The numbers are part of the stored format.
type Erasure int

const (
	// EraseLater is for the old versions of documents, which go with compaction.
	EraseLater Erasure = iota
	// EraseAtSync asks for a purge by the end of the next sync.
	EraseAtSync
	// EraseNow asks for a purge before the command that removed the text returns.
	EraseNow
)
