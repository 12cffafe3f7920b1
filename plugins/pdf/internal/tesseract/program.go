// Package tesseract reads the text in a picture of a page with the program of that name, if it is installed. It finds
// the page's language among the installed ones, and which way up the page is. Begin with [Reader.Read]; search.go has
// the strategy.
package tesseract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

const (
	// DotsPerInch is the resolution that pictures are taken to have.
	DotsPerInch = 300
	// longestRun ends a tesseract that hangs. A dense page takes seconds.
	longestRun = 10 * time.Minute
	// orientationPack finds a page's script and rotation, and reads no language.
	orientationPack = "osd"
)

// program is the path of the executable.
type program string

// find locates tesseract. Besides PATH, it looks where installers put the program, because a server that a desktop
// client starts has a short PATH.
func find() (program, error) {
	places := []string{"tesseract"}
	switch runtime.GOOS {
	case "darwin":
		places = append(places, "/opt/homebrew/bin/tesseract", "/usr/local/bin/tesseract", "/opt/local/bin/tesseract")
	case "windows":
		for _, folder := range []string{`C:\Program Files`, filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs")} {
			places = append(places, filepath.Join(folder, "Tesseract-OCR", "tesseract.exe"))
		}
	}
	for _, place := range places {
		path, err := exec.LookPath(place)
		if err == nil {
			return program(path), nil
		}
	}
	return "", sdk.Errorf(sdk.Unavailable, "tesseract is not on PATH; install tesseract, and run anole sync")
}

// run returns what the program prints.
func (p program) run(ctx context.Context, input io.Reader, arguments ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel()
	cmd := exec.CommandContext(ctx, string(p), arguments...)
	cmd.Stdin = input
	// Tesseract's threads spend more time waiting for each other than working.
	cmd.Env = append(cmd.Environ(), "OMP_THREAD_LIMIT=1")
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("tesseract failed (%w): %.300s", exit, compose.Squeeze(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("tesseract cannot be run: %w", err)
	}
	return strings.ReplaceAll(string(output), "\r", ""), nil
}

// packs returns the names of the installed language packs, in order.
func (p program) packs() ([]string, error) {
	output, err := p.run(context.Background(), nil, "--list-langs")
	if err != nil {
		return nil, sdk.Errorf(sdk.Unavailable, "%v", err)
	}
	_, names, _ := strings.Cut(output, "\n")
	return slices.Sorted(strings.FieldsSeq(names)), nil
}

// runOn gives the program a picture as a PGM file, which is only a size and the pixels.
func (p program) runOn(ctx context.Context, picture *image.Gray, arguments ...string) (string, error) {
	header := fmt.Sprintf("P5 %d %d 255\n", picture.Rect.Dx(), picture.Rect.Dy())
	input := io.MultiReader(strings.NewReader(header), bytes.NewReader(picture.Pix))
	common := []string{"stdin", "stdout", "--dpi", strconv.Itoa(DotsPerInch)}
	return p.run(ctx, input, append(common, arguments...)...)
}

// recognise reads a picture that has been turned already.
func (p program) recognise(ctx context.Context, picture *image.Gray, how method) ([]Line, error) {
	const findBlocks, oneBlock = "3", "6"
	segmentation := findBlocks
	if how.isOneBlock {
		segmentation = oneBlock
	}
	output, err := p.runOn(ctx, picture, "-l", strings.Join(how.languages, "+"), "--psm", segmentation,
		"-c", "tessedit_create_tsv=1", "-c", "tessedit_create_txt=1", "-c", "preserve_interword_spaces=1")
	return parseLines(output), err
}

// orientation returns how many quarter turns clockwise put a page upright, and the name of its script.
// The script is empty if there is too little text to tell.
func (p program) orientation(ctx context.Context, picture *image.Gray) (turns int, script string) {
	output, err := p.runOn(ctx, picture, "-l", orientationPack, "--psm", "0", "-c", "min_characters_to_try=15")
	if err != nil {
		return 0, ""
	}
	for line := range strings.Lines(output) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch name {
		case "Rotate":
			degrees, _ := strconv.Atoi(value)
			turns = degrees / 90 & 3
		case "Script":
			script = value
		}
	}
	return turns, script
}
