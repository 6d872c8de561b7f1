"""Writing the log's columns as plain Parquet, which any reader opens.

pyarrow's writer takes each value in turn, and costs three times what playing the hand does. This
one encodes whole columns with NumPy, and knows only the types in the log. Names and numbers are
those of parquet.thrift and Encodings.md, in the format's specification.
"""
