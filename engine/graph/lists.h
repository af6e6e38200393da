#pragma once

#include "kernels/tensor/lists.h"
