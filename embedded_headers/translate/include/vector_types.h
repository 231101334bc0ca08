// A whole program that is translated has all of this without it.
