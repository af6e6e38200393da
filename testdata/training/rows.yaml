doc: Prints the rows of each batch, given `-i row=arange --dim N=38`.
inputs:
  row: int64[N]
nodes:
  - Print(*row)
outputs:
  mean: ReduceMean(Cast(row, float64))
