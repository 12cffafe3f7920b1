package main

import (
	"slices"
	"testing"

	"github.com/anole/anole/sdk"
)

func TestOnlySpokenWordsAreKept(t *testing.T) {
	const vtt = "WEBVTT\r\n\r\nNOTE skip me\r\n\r\n" +
		"first\r\n01:05.000 --> 01:07.000 align:left\r\n<v Guide>Salt &amp; <i>fog</i>\r\n\r\n" +
		"1:00:00.000 --> 1:00:01.000\r\n42\r\n"
	docs, err := load(nil, sdk.File{Data: []byte(vtt)})
	marks := []sdk.Mark{{Part: "01:05"}, {At: 11, Part: "1:00:00"}}
	if err != nil || docs[0].Text != "Salt & fog\n42\n" || !slices.Equal(docs[0].Marks, marks) {
		t.Fatalf("got %+v, %v", docs, err)
	}
}
