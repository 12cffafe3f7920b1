package store

import (
	"fmt"
	"os"
	"syscall"
	"testing"
)

func TestGroupSharesADatabase(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can act as two users")
	}
	if ranInChild(t) {
		return
	}
	const team = 4343
	setUmask(t, 0o077)
	// The parent of a test's own folder would keep the two users out.
	dir, err := os.MkdirTemp("", "anole-shared-")
	must(t, err)
	defer os.RemoveAll(dir)
	must(t, os.Chown(dir, 0, team))
	must(t, os.Chmod(dir, 0o770))
	must(t, syscall.Setgroups([]int{team}))
	for _, user := range []int{4241, 4242, 4241} {
		t.Run(fmt.Sprint("user ", user), func(t *testing.T) {
			must(t, syscall.Setegid(user))
			must(t, syscall.Seteuid(user))
			t.Cleanup(func() { must(t, syscall.Seteuid(0)) })
			f := newFixtureIn(t, dir)
			f.writeEveryKindOfFile()
			if got := find(t, f, "elm"); len(got) != 1 {
				t.Errorf("found %v", got)
			}
		})
	}
}
