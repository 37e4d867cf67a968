// Package embed computes vector representations of items from the contexts in which they occur.
//
// Its input is a [Sparse] matrix with a row for each item and a column for each context, such as songs and
// playlists. [TFIDF] weights it. [PCA], [Ward] and [TSNE] reduce its dimension. [Neighbors], [Index], [Path] and
// [Analogy] search it by cosine, and [Cooccurrence] by a shrunk cosine that also uses the items' positions.
//
// Values must be finite, except in [Cooccurrence.Positions]. An invalid shape or index is a programming error,
// and panics. Every result is bit-for-bit the same on any number of cores.
package embed
