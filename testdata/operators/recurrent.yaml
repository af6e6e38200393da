# Written by scripts/expected/write_operators.py: change that, not this.
doc: The recurrent operators, against NumPy and PyTorch.
tests:
  - name: "RNN"
    model:
      inputs:
        weight_ih: {dtype: float32, shape: [2, 3], value: [0.0, -0.125, 0.1875, 0.8125, 0.75, 0.8125]}
        weight_hh: {dtype: float32, shape: [2, 2], value: [-0.9375, -0.6875, -0.25, -0.625]}
        bias_ih: {dtype: float32, value: [-0.3125, 0.1875]}
        bias_hh: {dtype: float32, value: [0.125, -0.375]}
        x: {dtype: float32, shape: [3, 2, 3], value: [1.25, -0.375, 0.875, 1.625, 1.375, -1.25, -0.5, -0.75, -0.25, 1.5, 1.125, 1.125, 0.125, -1.0, -0.75, 0.125, -1.875, -1.875]}
        h: {dtype: float32, shape: [2, 2], value: [-0.5, -0.375, 1.375, -1.375]}
      outputs:
        RNN_1: RNN(x, weight_ih, weight_hh, bias_ih, bias_hh)
        RNN_2: RNN(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3])
        RNN_3: RNN(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3], reverse=true)
        RNN_4: grad(RNN, has_aux=true)(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3])[0]
    expect:
      RNN_1.0: {dtype: float32, shape: [3, 2, 2], value: [0.02343321, 0.85045993, -0.5325873, 0.81723577, -0.6335263, -0.95596015, -0.17782573, 0.9840411, 0.7810387, -0.5976323, -0.67206746, -0.9984662]}
      RNN_1.1: {dtype: float32, shape: [2, 2], value: [0.7810387, -0.5976323, -0.67206746, -0.9984662]}
      RNN_2.0: {dtype: float32, shape: [3, 2, 2], value: [0.63514894, 0.92421514, -0.7340715, 0.93076235, -0.8790279, -0.9702062, -0.06878575, 0.98337597, 0.0, 0.0, -0.72412896, -0.9985463]}
      RNN_2.1: {dtype: float32, shape: [2, 2], value: [-0.8790279, -0.9702062, -0.72412896, -0.9985463]}
      RNN_3.0: {dtype: float32, shape: [3, 2, 2], value: [0.05295185, 0.92197907, -0.9660369, 0.31375167, 0.5269675, -0.7615942, 0.79908055, 0.99834573, 0.0, 0.0, -0.57061714, -0.9866143]}
      RNN_3.1: {dtype: float32, shape: [2, 2], value: [0.05295185, 0.92197907, -0.9660369, 0.31375167]}
      RNN_4: {dtype: float32, shape: [3, 2, 3], value: [0.09562091, 0.030678367, 0.18200153, 0.065987736, 0.033350427, 0.10732973, 0.04769368, 0.015611198, 0.09031429, 0.017980654, -0.052245665, 0.12124544, 0.0, 0.0, 0.0, 0.002360513, -0.057275724, 0.0915425]}
  - name: "GRU"
    model:
      inputs:
        weight_ih: {dtype: float32, shape: [6, 3], value: [0.625, 0.3125, 1.0, -0.6875, -0.1875, -0.6875, 0.6875, -0.0625, -0.1875, 0.0, -1.0, 0.125, -0.3125, -0.875, 0.375, -0.25, -0.75, -0.1875]}
        weight_hh: {dtype: float32, shape: [6, 2], value: [0.875, -0.125, 0.875, -0.25, 0.125, 0.4375, 0.875, -0.9375, 0.25, -0.375, 0.8125, -0.9375]}
        bias_ih: {dtype: float32, value: [0.75, 0.5, -0.125, -0.8125, 0.9375, -0.875]}
        bias_hh: {dtype: float32, value: [0.375, -0.6875, -0.375, -0.875, -0.5625, 0.0]}
        x: {dtype: float32, shape: [3, 2, 3], value: [1.25, -0.375, 0.875, 1.625, 1.375, -1.25, -0.5, -0.75, -0.25, 1.5, 1.125, 1.125, 0.125, -1.0, -0.75, 0.125, -1.875, -1.875]}
        h: {dtype: float32, shape: [2, 2], value: [-0.5, -0.375, 1.375, -1.375]}
      outputs:
        GRU_1: GRU(x, weight_ih, weight_hh, bias_ih, bias_hh)
        GRU_2: GRU(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3])
        GRU_3: GRU(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3], reverse=true)
        GRU_4: grad(GRU, has_aux=true)(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3])[0]
    expect:
      GRU_1.0: {dtype: float32, shape: [3, 2, 2], value: [0.26274425, -0.60724956, -0.2963659, -0.93187135, 0.72758216, -0.068278655, -0.3287343, -0.9725341, 0.7921943, 0.19678745, 0.4373888, -0.3076664]}
      GRU_1.1: {dtype: float32, shape: [2, 2], value: [0.7921943, 0.19678745, 0.4373888, -0.3076664]}
      GRU_2.0: {dtype: float32, shape: [3, 2, 2], value: [0.056656145, -0.7020747, 0.49093443, -0.70171106, 0.6826414, -0.12608673, 0.115701064, -0.9259877, 0.0, 0.0, 0.5996348, -0.39779085]}
      GRU_2.1: {dtype: float32, shape: [2, 2], value: [0.6826414, -0.12608673, 0.5996348, -0.39779085]}
      GRU_3.0: {dtype: float32, shape: [3, 2, 2], value: [0.59289527, -0.539899, -0.00828589, -0.8963319, 0.504987, -0.22152224, 0.56659466, -1.0277724, 0.0, 0.0, 1.131138, -1.1858197]}
      GRU_3.1: {dtype: float32, shape: [2, 2], value: [0.59289527, -0.539899, -0.00828589, -0.8963319]}
      GRU_4: {dtype: float32, shape: [3, 2, 3], value: [-0.49941018, -0.71916866, 0.1595755, 0.13672696, -0.6534658, -0.4298398, -0.34229285, -0.2591751, -0.10818258, -0.049794078, -0.6015611, 0.13402693, 0.0, 0.0, 0.0, -0.17215785, 0.3063682, 0.0011547883]}
  - name: "LSTM"
    model:
      inputs:
        weight_ih: {dtype: float32, shape: [8, 3], value: [0.5625, -0.3125, 0.75, 0.8125, 0.0625, -0.875, 0.125, -0.0625, -0.4375, -0.3125, -0.25, 0.1875, 0.5, -0.625, -0.625, -0.5, -0.8125, 0.375, -0.375, -0.4375, 0.9375, 0.875, -0.125, -0.5625]}
        weight_hh: {dtype: float32, shape: [8, 2], value: [-0.8125, 0.25, -0.1875, 0.5625, -0.125, -0.9375, 0.4375, 0.375, 0.9375, -0.75, -0.625, -0.4375, -0.0625, -0.4375, 0.8125, 0.0625]}
        bias_ih: {dtype: float32, value: [-0.25, 1.0, -0.5625, 0.375, 0.5625, -0.5, -0.875, 0.5625]}
        bias_hh: {dtype: float32, value: [-0.8125, 0.375, -0.4375, 0.25, -0.0625, 0.9375, -0.5, 0.125]}
        x: {dtype: float32, shape: [3, 2, 3], value: [1.25, -0.375, 0.875, 1.625, 1.375, -1.25, -0.5, -0.75, -0.25, 1.5, 1.125, 1.125, 0.125, -1.0, -0.75, 0.125, -1.875, -1.875]}
        h: {dtype: float32, shape: [2, 2], value: [-0.5, -0.375, 1.375, -1.375]}
        c: {dtype: float32, shape: [2, 2], value: [-1.875, -1.375, -0.5, -1.25]}
      outputs:
        LSTM_1: LSTM(x, weight_ih, weight_hh, bias_ih, bias_hh)
        LSTM_2: LSTM(x, weight_ih, weight_hh, bias_ih, bias_hh, h, c, [2, 3])
        LSTM_3: LSTM(x, weight_ih, weight_hh, bias_ih, bias_hh, h, c, [2, 3], reverse=true)
        LSTM_4: grad(LSTM, has_aux=true)(x, weight_ih, weight_hh, bias_ih, bias_hh, h, c, [2, 3])[0]
    expect:
      LSTM_1.0: {dtype: float32, shape: [3, 2, 2], value: [0.11403069, 0.26487827, 0.0034391482, -0.68697244, 0.052385956, 0.44807884, 0.05789755, -0.50755465, 0.034633163, 0.6564408, 0.026762132, 0.27781075]}
      LSTM_1.1: {dtype: float32, shape: [2, 2], value: [0.034633163, 0.6564408, 0.026762132, 0.27781075]}
      LSTM_1.2: {dtype: float32, shape: [2, 2], value: [0.26949233, 1.1447752, 0.26015314, 0.32252443]}
      LSTM_2.0: {dtype: float32, shape: [3, 2, 2], value: [-0.0709395, -0.09947818, -0.010768275, -0.86996835, 0.023455072, 0.30023077, 0.033769373, -0.55723006, 0.0, 0.0, 0.021037254, 0.21796326]}
      LSTM_2.1: {dtype: float32, shape: [2, 2], value: [0.023455072, 0.30023077, 0.021037254, 0.21796326]}
      LSTM_2.2: {dtype: float32, shape: [2, 2], value: [0.09044603, 0.5458375, 0.1984637, 0.25033444]}
      LSTM_3.0: {dtype: float32, shape: [3, 2, 2], value: [0.077951655, 0.2374623, 0.002686013, -0.7544517, -0.14464246, -0.09628834, -0.022608262, -0.411446, 0.0, 0.0, -0.044227697, -0.20314047]}
      LSTM_3.1: {dtype: float32, shape: [2, 2], value: [0.077951655, 0.2374623, 0.002686013, -0.7544517]}
      LSTM_3.2: {dtype: float32, shape: [2, 2], value: [0.25847244, 0.31844845, 0.09901811, -1.1290146]}
      LSTM_4: {dtype: float32, shape: [3, 2, 3], value: [0.10038114, -0.32403198, -0.0547725, 0.008126488, 0.020392058, 0.013262046, 0.14711562, -0.113695785, -0.07293328, -0.2618766, -0.44381908, 0.24292582, 0.0, 0.0, 0.0, 0.03217929, -0.09948545, -0.0010248949]}
  - name: "RNN, activation='relu'"
    model:
      inputs:
        weight_ih: {dtype: float32, shape: [2, 3], value: [0.0, -0.125, 0.1875, 0.8125, 0.75, 0.8125]}
        weight_hh: {dtype: float32, shape: [2, 2], value: [-0.9375, -0.6875, -0.25, -0.625]}
        bias_ih: {dtype: float32, value: [-0.3125, 0.1875]}
        bias_hh: {dtype: float32, value: [0.125, -0.375]}
        x: {dtype: float32, shape: [3, 2, 3], value: [1.25, -0.375, 0.875, 1.625, 1.375, -1.25, -0.5, -0.75, -0.25, 1.5, 1.125, 1.125, 0.125, -1.0, -0.75, 0.125, -1.875, -1.875]}
        h: {dtype: float32, shape: [2, 2], value: [-0.5, -0.375, 1.375, -1.375]}
      outputs:
        RNN_1: RNN(x, weight_ih, weight_hh, bias_ih, bias_hh, activation='relu')
        RNN_2: RNN(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3], activation='relu')
        RNN_3: RNN(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3], reverse=true, activation='relu')
        RNN_4: grad(RNN, has_aux=true)(x, weight_ih, weight_hh, bias_ih, bias_hh, h, [2, 3], activation='relu')[0]
    expect:
      RNN_1.0: {dtype: float32, shape: [3, 2, 2], value: [0.0234375, 1.2578125, 0.0, 1.1484375, 0.0, 0.0, 0.0, 2.071289, 0.0, 0.0, 0.0, 0.0]}
      RNN_1.1: {dtype: float32, shape: [2, 2], value: [0.0, 0.0, 0.0, 0.0]}
      RNN_2.0: {dtype: float32, shape: [3, 2, 2], value: [0.75, 1.6171875, 0.0, 1.6640625, 0.0, 0.0, 0.0, 1.7490234, 0.0, 0.0, 0.0, 0.0]}
      RNN_2.1: {dtype: float32, shape: [2, 2], value: [0.0, 0.0, 0.0, 0.0]}
      RNN_3.0: {dtype: float32, shape: [3, 2, 2], value: [0.0, 1.1113281, 0.0, 0.0, 0.5859375, 0.0, 0.0, 2.7890625, 0.0, 0.0, 0.0, 0.0]}
      RNN_3.1: {dtype: float32, shape: [2, 2], value: [0.0, 1.1113281, 0.0, 0.0]}
      RNN_4: {dtype: float32, shape: [3, 2, 3], value: [0.8125, 0.625, 1.0, 0.3046875, 0.28125, 0.3046875, 0.0, 0.0, 0.0, 0.8125, 0.75, 0.8125, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]}
  - name: "refuses LSTM(Ones((3, 1, 2)), Ones((6, 2)), Ones((8, 2)))"
    error: "weight_ih must be [8, 2]"
    model:
      outputs:
        LSTM_1: LSTM(Ones((3, 1, 2)), Ones((6, 2)), Ones((8, 2)))
  - name: "refuses GRU(Ones((3, 2)), Ones((6, 2)), Ones((6, 2)))"
    error: "rank 3"
    model:
      outputs:
        GRU_1: GRU(Ones((3, 2)), Ones((6, 2)), Ones((6, 2)))
