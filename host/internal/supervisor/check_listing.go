package supervisor

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/anole/anole/sdk"
)

// These are in bytes. An ID becomes the key of a record, and a version is stored with it.
const (
	maxItemID      = 2048
	maxItemVersion = 1024
)

func checkListing(listing sdk.Listing) error {
	for i, item := range listing.Items {
		switch {
		case item.ID == "" || len(item.ID) > maxItemID || strings.ContainsFunc(item.ID, unicode.IsControl):
			return fmt.Errorf("item %d needs an id of 1 to %d bytes, without control characters", i, maxItemID)
		case len(item.Version) > maxItemVersion:
			return fmt.Errorf("item %d has a version of over %d bytes: send a hash of it", i, maxItemVersion)
		}
		if err := checkMetadata(item.Metadata); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	for i, cursor := range listing.Next {
		if cursor.Name == "" {
			return fmt.Errorf("cursor %d has no name", i)
		}
	}
	return nil
}
