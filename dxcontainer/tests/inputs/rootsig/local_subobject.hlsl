LocalRootSignature HitArguments = { "RootConstants(b0, space = 1, num32BitConstants = 80)" };
