package backend

import (
	"encoding/json"

	"github.com/anole/anole/sdk"
)

// The JSON names and the values of Status in this file are part of the stored format.

// Status says how a file's record relates to the file.
type Status string

// The statuses of a [File].
const (
	// StatusIndexed means that the documents are what the file's bytes give.
	StatusIndexed Status = "indexed"
	// StatusEmpty means that the bytes give no document.
	StatusEmpty Status = "empty"
	// StatusFailed means that the bytes could not be read or loaded. Any documents are those of the last success.
	StatusFailed Status = "failed"
	// StatusUnreachable means that the file could not be looked at. Its documents are as they were before that.
	StatusUnreachable Status = "held"
	// StatusSecret means that the file holds a private key, and so has no documents.
	StatusSecret Status = "secret"
	// StatusNoLoader means that no plugin reads the file. The record is there to tell a search of its name.
	StatusNoLoader Status = "no_loader"
	// StatusDeleted means that documents were deleted on request, and stay out until the bytes change.
	StatusDeleted Status = "deleted"
	// StatusUnread means that the file has no documents, and has to be read to tell why.
	StatusUnread Status = "unread"
)

// File is the record of one item of a source: a file, a page of a site, or text that was added.
type File struct {
	Source string `json:"-"`
	Status Status `json:"status"`
	// Problem is why the last attempt to read it failed, if it did.
	Problem *sdk.Error `json:"problem,omitempty"`
	// Reason explains [StatusUnreachable] and [StatusNoLoader], and [StatusEmpty] if the file is not empty.
	Reason string `json:"reason,omitempty"`
	// Revocable lets an assistant undo [StatusDeleted]. A deletion without it counts as the user's.
	Revocable bool `json:"revocable,omitempty"`

	// Stamp and Hash identify the bytes, and Fingerprint the plugins and settings that read them.
	Stamp       Stamp  `json:"stamp"`
	Hash        string `json:"hash,omitempty"`
	Fingerprint string `json:"recipe,omitempty"`
	// Screened says that the file was searched for private keys, and has none in its bytes or its own text.
	Screened bool `json:"screened,omitempty"`
	// HasEncodedKey says that the loaded text has a private key. The bytes may not show it, as in a Word file.
	HasEncodedKey bool `json:"has_encoded_key,omitempty"`
	// Origins are the machines and folders that have these bytes, unless that is the database's own.
	// Only a sync from one of them may remove or replace the file.
	Origins []Name `json:"origins,omitempty"`
	// ReadAs is the extension that the bytes were read under, if the file's own extension was wrong.
	ReadAs string `json:"read_as,omitempty"`
	// Parts are the files within the file that its loader has handed back, such as attachments.
	Parts []Part `json:"parts,omitempty"`
	// Fallbacks has an entry for the file, or for each of its parts, in which a loader left incomplete pages.
	Fallbacks []Fallback `json:"fallbacks,omitempty"`
	// Transformers identify the transformers that the file's documents have been through.
	Transformers []string `json:"transformers,omitempty"`
	// Mode is set if a loader gave something that the database's mode left out, and is that mode.
	Mode string `json:"mode,omitempty"`
	// DocID is the id that was chosen for its document, if any.
	DocID Name  `json:"doc_id,omitempty"`
	Page  *Page `json:"page,omitempty"`
	// Item is zero unless a source plugin has listed it.
	Item Item `json:"item,omitzero"`
	// Metadata is what the user attached, apart from the file's own.
	Metadata map[string]any `json:"metadata,omitempty"`
	// Described sums up the captions, alt texts and vectors of the file's pictures.
	Described Described `json:"descriptions,omitzero"`

	// The backend sets the rest.

	// Keys are those of the file's documents.
	Keys []uint64 `json:"keys,omitempty"`
	// Unembedded counts the chunks that have no vector.
	Unembedded int `json:"unembedded,omitempty"`
	Pictures   int `json:"pictures,omitempty"`
}

// Part is a file within a file, such as an attachment.
type Part struct {
	// Key follows the file's name in the doc ids of its documents. It is empty for a conversion of the whole file.
	Key string `json:"key,omitempty"`
	// Path is what the rules for skipping files have judged, if it is not Key.
	Path string `json:"path,omitempty"`
	// Problem is why the part could not be read. Skipped is why it was not tried.
	Problem string `json:"problem,omitempty"`
	Skipped string `json:"skipped,omitempty"`
}

// In returns the part's name, with that of its file.
func (p Part) In(f *File) string {
	if p.Key == "" {
		return f.Source
	}
	return f.Source + "#" + p.Key
}

// Fallback says what a fallback loader, such as one for scans, has done for a file or a part.
type Fallback struct {
	Loader string `json:"loader"`
	// Key is the [Part.Key], or empty for the file itself. Name is what loaders see after the file's source.
	Key  string `json:"key,omitempty"`
	Name string `json:"name,omitempty"`
	// Hash identifies the bytes.
	Hash string `json:"hash"`
	// Fingerprint identifies the plugins and settings that the fallback ran with. It is empty until it has run.
	Fingerprint string `json:"recipe,omitempty"`
	// Problem is why it gave no document.
	Problem *sdk.Error `json:"problem,omitempty"`
	// IsIncomplete says that the fallback has left incomplete pages too. Abilities then lists, one to a line, what it
	// could do at the time, so that the file is read again when it can do more.
	IsIncomplete bool   `json:"incomplete,omitempty"`
	Abilities    string `json:"abilities,omitempty"`
}

// Page marks a file as a page of a site.
type Page struct {
	Site string `json:"site"`
	Hide int    `json:"hide,omitempty"`
	// NoBody says that the page's Markdown was not found.
	NoBody bool `json:"no_body,omitempty"`
}

// Described sums up a file's pictures, so that those with work left are found without reading any.
type Described struct {
	// AltTexts is a fingerprint of the alt texts that they have.
	AltTexts string `json:"alt_texts,omitempty"`
	// Captioner identifies what captioned all of them.
	Captioner string `json:"captioner,omitempty"`
	// Embedded says that each has a vector of its pixels.
	Embedded bool `json:"embedded,omitempty"`
}

// Stamp is what the file system says about a file without reading it. Times
// are nanoseconds since 1970.
type Stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
	// Changed is the inode's change time, which catches an edit that kept Size
	// and Modified. It is -1 if the stamp cannot be relied on.
	Changed int64 `json:"changed,omitempty"`
	// Device tells a file that was deleted from one whose disk is not mounted.
	Device uint64 `json:"device,omitempty"`
	// Version is what a source plugin says instead.
	Version string `json:"version,omitempty"`
}

// Add records a document that has been stored for the file.
func (f *File) Add(e *Entry) {
	f.Keys = append(f.Keys, e.Key)
	f.Unembedded += e.Chunks - e.Embedded
	f.Pictures += min(1, len(e.Picture))
}

// Stale says why the file's documents may be out of date. It is "" if nothing suggests that.
func (f *File) Stale() string {
	switch f.Status {
	case StatusUnreachable:
		return f.Reason
	case StatusFailed:
		return "this is the last version that could be read: " + f.Problem.Message
	}
	return ""
}

// WhyUnread says why a file could not be read, if it has no documents for that reason. It is "" for any other file,
// including one that was left out on purpose.
func (f *File) WhyUnread() string {
	if len(f.Keys) > 0 {
		return ""
	}
	switch f.Status {
	case StatusFailed:
		return f.Problem.Message
	case StatusNoLoader:
		return f.Reason
	}
	return ""
}

// UnreadParts returns the parts that failed or were skipped when the file was last read, if it was.
func (f *File) UnreadParts() (parts []Part) {
	if f.Status != StatusIndexed && f.Status != StatusEmpty {
		return nil
	}
	for _, part := range f.Parts {
		if part.Problem != "" || part.Skipped != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// fileFields is a File without its methods.
type fileFields File

// storedFile is the stored form of a File. Format 1 has always marked a deletion by a field of its own.
type storedFile struct {
	*fileFields
	Deleted bool `json:"deleted,omitempty"`
}

// MarshalJSON writes the stored form.
func (f File) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedFile{(*fileFields)(&f), f.Status == StatusDeleted})
}

// UnmarshalJSON reads the stored form, and works out the status of a record that was written without one.
func (f *File) UnmarshalJSON(data []byte) error {
	stored := storedFile{fileFields: (*fileFields)(f)}
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	hasValidStatus := f.Status != "" && (f.Status != StatusFailed || f.Problem != nil)
	if hasValidStatus {
		return nil
	}
	switch {
	case stored.Deleted:
		f.Status = StatusDeleted
	case f.Problem != nil:
		f.Status = StatusFailed
	case len(f.Keys) > 0:
		f.Status = StatusIndexed
	default:
		f.Status = StatusUnread
	}
	return nil
}
