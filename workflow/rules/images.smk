rule features:
    """Turn images into features: pixels, CAE, PICA or a pretrained backbone."""
    input:
        inputs_of("features"),
    output:
        result_of("features"),
    log:
        log_of("features"),
    conda:
        ENVIRONMENT
    resources:
        gpu=gpus_of("features"),
    message:
        "{wildcards.job}"
    shell:
        RUN_JOB


rule classify:
    """Train VGG-11, adding samples by their distance from the origin."""
    input:
        inputs_of("classify"),
    output:
        result_of("classify"),
    log:
        log_of("classify"),
    conda:
        ENVIRONMENT
    resources:
        gpu=gpus_of("classify"),
    message:
        "{wildcards.job}"
    shell:
        RUN_JOB
