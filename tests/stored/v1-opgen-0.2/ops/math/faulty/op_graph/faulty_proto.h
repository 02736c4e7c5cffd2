REG_OP(Faulty)
    .INPUT(x, TensorType({DT_IN16}))
    .OP_END_FACTORY_REG(Faulty)
