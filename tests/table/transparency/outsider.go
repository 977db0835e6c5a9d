// Checks a copy of the public log, and proofs, with Go's sumdb packages and nothing of Tapete's. It panics at any fault.
//
// The folder that it is run in has the log's files, and `witness`, `proof`, `entry`, `old` and `consistency`.
package main

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func read(name string) string { return string(must(os.ReadFile(name))) }

// A key of c2sp.org/tlog-cosignature, which the package note leaves to its callers.
type cosigner []string

func (key cosigner) Name() string    { return key[0] }
func (key cosigner) KeyHash() uint32 { return uint32(must(strconv.ParseUint(key[1], 16, 32))) }
func (key cosigner) Verify(body, signature []byte) bool {
	signed := fmt.Sprintf("cosignature/v1\ntime %d\n%s", binary.BigEndian.Uint64(signature), body)
	return ed25519.Verify(must(base64.StdEncoding.DecodeString(key[2]))[1:], []byte(signed), signature[8:])
}

// Gives a checkpoint's tree, and how many of the known keys have signed it.
func open(checkpoint string) (tlog.Tree, int) {
	known := []note.Verifier{cosigner(strings.SplitN(read("witness"), "+", 3))}
	for _, key := range strings.Fields(read("key")) {
		known = append(known, must(note.NewVerifier(key)))
	}
	opened := must(note.Open([]byte(checkpoint), note.VerifierList(known...)))
	lines := strings.Split(opened.Text, "\n")
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}, len(opened.Sigs)
}

type tiles struct{}

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}
func (tiles) ReadTiles(wanted []tlog.Tile) (data [][]byte, _ error) {
	for _, tile := range wanted {
		data = append(data, []byte(read(pathOf(tile))))
	}
	return data, nil
}

// C2SP's paths leave out the height.
func pathOf(tile tlog.Tile) string {
	return strings.NewReplacer("tile/8/data", "tile/entries", "tile/8", "tile").Replace(tile.Path())
}

func hashesIn(lines []string) (hashes []tlog.Hash) {
	for _, line := range lines {
		hashes = append(hashes, must(tlog.ParseHash(line)))
	}
	return hashes
}

func main() {
	tree, _ := open(read("checkpoint"))
	hashes := tlog.TileHashReader(tree, tiles{})
	for index := int64(0); index < tree.N; index++ {
		bundle := tlog.Tile{H: 8, L: -1, N: index / 256, W: 256}
		if bundle.N == tree.N/256 {
			bundle.W = int(tree.N % 256)
		}
		entry := read(pathOf(bundle))[index%256*34:][2:34]
		proof := must(tlog.ProveRecord(tree.N, index, hashes))
		check(tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash([]byte(entry))))
	}

	head, checkpoint, _ := strings.Cut(read("proof"), "\n\n")
	lines := strings.Split(head, "\n")
	proved, signatures := open(checkpoint)
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	check(tlog.CheckRecord(hashesIn(lines[3:]), proved.N, proved.Hash, index, tlog.RecordHash([]byte(read("entry")))))

	old, _ := open(read("old"))
	check(tlog.CheckTree(hashesIn(strings.Fields(read("consistency"))), proved.N, proved.Hash, old.N, old.Hash))
	check(tlog.CheckTree(must(tlog.ProveTree(tree.N, proved.N, hashes)), tree.N, tree.Hash, proved.N, proved.Hash))
	fmt.Println(tree.N, "leaves,", signatures, "signatures")
}
